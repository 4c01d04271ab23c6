"""The account page. Each of its forms posts to a path of its own, which spends its own rate limit."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.forms import ChoiceField
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from engine.values import Json
from leagues.accounts import deletion
from leagues.accounts.administering import hide_page, leagues_of
from leagues.errors import Forbidden, NotSignedIn
from leagues.jobs.mail import can_mail
from leagues.notifications.selectors import player_of_key, subscription_of
from leagues.notifications.services import subscribe, unsubscribe, unsubscribe_by_link
from leagues.players import credentials, tokens
from leagues.players.actors import Actor
from leagues.players.addresses import ask_to_confirm
from leagues.players.selectors import tokens_of
from leagues.revision_form import RevisionForm
from leagues.seasons.selectors.leagues import visible_leagues
from leagues.web.forms import Form
from leagues.web.pages import page, paged
from leagues.web.player.account.forms import (
    DeletionForm,
    EmailForm,
    NewsForm,
    OwnPageForm,
    PasswordForm,
    TokenForm,
)
from leagues.web.player.account.providers import providers_of
from leagues.web.player.lookups import player_of

_LEAGUES = 100
_Action = Callable[[HttpRequest, Json], HttpResponse]
_FORMS = {
    "email": EmailForm,
    "news": NewsForm,
    "page": OwnPageForm,
    "password": PasswordForm,
    "token": TokenForm,
    "deletion": DeletionForm,
}


def _stored(actor: Actor) -> Json:
    news = subscription_of(actor)
    language = news.language if news else get_language()
    player = actor.signed_in()
    return {"email": player.email, "enabled": bool(news), "language": language, "hidden": player.page_hidden}


def _form(name: str, actor: Actor, stored: Json, data: QueryDict | None = None) -> Form:
    form = _FORMS[name](data, initial=dict(stored), auto_id=f"{name}-%s")
    if not actor.signed_in().has_usable_password():  # A fresh sign-in stands in for it.
        form.fields.pop("password", None)
    if isinstance(where := form.fields.get("league_id"), ChoiceField):
        own = leagues_of(actor.signed_in()).filter(taken_down_at=None) & visible_leagues(actor)
        where.choices = [
            ("", _("In every league")),
            *own.order_by("-pk").values_list("pk", "name")[:_LEAGUES],
        ]
    if isinstance(form, RevisionForm):
        form.show({key: value for key, value in stored.items() if key in form.fields})
    return form


def _asked(form: Form) -> Json:
    """Its fields, with those that were not edited as they are stored now."""
    if not isinstance(form, RevisionForm):
        return form.cleaned_data
    typed = {name: value for name, value in form.cleaned_data.items() if name != "shown"}
    return typed | form.stored | form.changes()


def _show(request: HttpRequest, secret: str = "", **posted: Form) -> HttpResponse:
    actor = Actor.of(request)
    stored = _stored(actor)
    forms = {name: _form(name, actor, stored) for name in _FORMS} | posted
    context = {"forms": forms, "page": paged(request, tokens_of(actor), 20), "now": timezone.now()}
    context |= {"secret": secret, "subscribed": stored["enabled"], "can_mail": can_mail()}
    context |= {"providers": providers_of(request), "is_confirmed": bool(actor.signed_in().confirmed_email)}
    return render(request, "web/account/account.html", context)


def _taking(name: str) -> Callable[[_Action], Callable[[HttpRequest], HttpResponse]]:
    """Make a view of what to do with one of the page's forms, once it is valid."""

    def declare(act: _Action) -> Callable[[HttpRequest], HttpResponse]:
        def view(request: HttpRequest) -> HttpResponse:
            Actor.of(request).signed_in()
            if request.method != "POST":  # A change of language comes back to the path that was posted to.
                return redirect("account")
            form = _form(name, Actor.of(request), _stored(Actor.of(request)), request.POST)
            if form.is_valid():
                try:
                    with form.showing_problems():
                        return act(request, _asked(form))
                except (Forbidden, NotSignedIn):
                    if "password" not in form.fields:
                        raise
                    form.add_error("password", _("That is not this account's present password."))
            return _show(request, "", **{name: form})

        return view

    return declare


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("account")


@page("GET")
def account(request: HttpRequest) -> HttpResponse:
    return _show(request)


@page("GET", "POST", post="password_check")
@_taking("email")
def change_email(request: HttpRequest, fields: Json) -> HttpResponse:
    if credentials.change_email(actor=Actor.of(request), **fields).email:
        return _done(request, _("Your e-mail address is saved."))
    return _done(request, _("Your e-mail address is removed."))


@page("GET", "POST")
def confirm_email(request: HttpRequest) -> HttpResponse:
    actor = player_of(request)
    if request.method != "POST":
        return redirect("account")
    ask_to_confirm(actor=actor)
    return _done(request, _("Open the link that is on its way, to confirm your address."))


@page("GET", "POST")
@_taking("news")
def choose_news(request: HttpRequest, fields: Json) -> HttpResponse:
    if not fields["enabled"]:
        unsubscribe(actor=Actor.of(request))
        return _done(request, _("You will get no news by e-mail."))
    subscribe(actor=Actor.of(request), language=fields["language"], site=request.build_absolute_uri("/"))
    return _done(request, _("You will get an e-mail when a stage of yours opens or finishes."))


@page("GET", "POST")
@_taking("page")
def choose_page(request: HttpRequest, fields: Json) -> HttpResponse:
    hidden = hide_page(actor=Actor.of(request), **fields).page_hidden
    return _done(request, _("Your page is hidden.") if hidden else _("Your page is shown."))


@page("GET", "POST", post="password_check")
@_taking("password")
def change_password(request: HttpRequest, fields: Json) -> HttpResponse:
    update_session_auth_hash(request, credentials.change_password(actor=Actor.of(request), **fields))
    if any(identities for _provider, identities in providers_of(request)):
        messages.info(
            request, _("The providers that are linked below still sign in. Unlink any that is not yours.")
        )
    return _done(request, _("Your password is changed. Every other session and token has ended."))


@page("GET", "POST", post="password_check")
@never_cache
@_taking("token")
def make_token(request: HttpRequest, fields: Json) -> HttpResponse:
    """The secret is in this reply alone: a redirect would have to store it."""
    player = credentials.require_password(Actor.of(request), fields.pop("password", ""))
    _token, secret = tokens.store_token(player, **fields)
    return _show(request, secret)


@page("POST")
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    tokens.revoke_token(token_id=token_id, actor=Actor.of(request))
    return _done(request, _("The token is revoked."))


@page("GET", "POST", post="password_check")
@_taking("deletion")
def delete_account(request: HttpRequest, fields: Json) -> HttpResponse:
    deletion.delete_account(actor=Actor.of(request), password=fields.get("password", ""))
    logout(request)
    messages.success(request, _("Your account is deleted. Thank you for playing."))
    return redirect("home")


@page("GET", "POST")
@csrf_exempt  # A mail reader's one-click POST has no cookie. The key is the proof.
def unsubscribe_page(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link changes nothing, since mail scanners open links too."""
    player = player_of_key(key)
    if request.method == "POST":
        unsubscribe_by_link(key=key)
    context = {"name": player.username, "subscribed": subscription_of(Actor(player)) is not None}
    return render(request, "web/account/unsubscribe.html", context)
