"""What every page of the console starts from: an organiser, and their league."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _

from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.leagues import get_league, require_organiser
from leagues.web.forms import Form
from leagues.web.pages import page, posted

AnyView = Callable[..., HttpResponse]


@dataclass(frozen=True)
class Console:
    request: HttpRequest
    actor: Actor
    league: League

    @property
    def posted(self) -> QueryDict | None:
        return posted(self.request)

    @property
    def has_stages_to_come(self) -> bool:
        return coming_stage(self.league) is not None

    def url(self, name: str, *args: object) -> str:
        return reverse(name, args=[self.league.slug, *args])

    def show(self, template: str, **context: Any) -> HttpResponse:
        return render(self.request, f"web/organiser/{template}.html", {"league": self.league, **context})

    def show_uncached(self, template: str, **context: Any) -> HttpResponse:
        """For a secret, or for settings that the Back button must not show as they once were."""
        response = self.show(template, **context)
        add_never_cache_headers(response)
        return response

    def confirm(
        self, form: Form, *, question: str, effect: str, button: str, back: str, warnings: Sequence[str] = ()
    ) -> HttpResponse:
        """Before something that is hard to take back."""
        words = {"question": question, "effect": effect, "warnings": warnings, "button": button}
        return self.show("confirm", form=form, back=back, **words)

    def done(self, message: str, url: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect(url)

    def saved(self, changes: object, url: str) -> HttpResponse:
        return self.done(_("The settings are saved.") if changes else _("You changed no setting."), url)

    @contextmanager
    def showing_conflicts(self) -> Iterator[None]:
        """For a button with no form to show a refusal in."""
        try:
            yield
        except Conflict as error:
            messages.error(self.request, str(error))


def console_page(*methods: str, **limits: str) -> Callable[[AnyView], AnyView]:
    """As `page`, for a view that takes a `Console` in place of the request and the slug."""

    def declare(view: AnyView) -> AnyView:
        @wraps(view)
        def for_organisers(request: HttpRequest, slug: str, **path: Any) -> HttpResponse:
            actor = Actor.of(request)
            league = get_league(actor, slug)
            require_organiser(actor, league)
            return view(Console(request, actor, league), **path)

        return page(*methods, **limits)(for_organisers)

    return declare
