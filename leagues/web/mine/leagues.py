"""My leagues, and joining a private one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from leagues.errors import Conflict, NotFound
from leagues.seasons.models import Staff
from leagues.seasons.selectors.agenda import (
    bars_on,
    entries_by_deadline,
    open_invitations,
    posts_of,
    unfinished_stage,
)
from leagues.seasons.services.people import accept_invitation
from leagues.web.mine.forms import CodeForm
from leagues.web.mine.lookups import player_of
from leagues.web.pages import page, paged, posted
from leagues.webhooks.selectors import turned_off


@page("GET")
def my_leagues(request: HttpRequest) -> HttpResponse:
    actor = player_of(request)
    entries = paged(request, entries_by_deadline(actor).select_related("overall_standing"), 24)
    staged = [(entry, unfinished_stage(entry.league)) for entry in entries]
    posts = list(posts_of(actor))
    context = {
        "page": entries,
        "running": [(entry, stage) for entry, stage in staged if stage],
        "past": [entry for entry, stage in staged if not stage],
        "invitations": open_invitations(actor),
        "bars": bars_on(actor),
        "turned_off": turned_off(post.league for post in posts if post.role == Staff.Role.ORGANISER),
        "posts": [(post, unfinished_stage(post.league)) for post in posts],
    }
    return render(request, "web/mine/leagues.html", context)


@page("GET", "POST")
def accept(request: HttpRequest) -> HttpResponse:
    """A link only fills the code in: a chat program that previews links must not use it up."""
    actor = player_of(request)
    form = CodeForm(posted(request), initial={"code": request.GET.get("code", "")})
    if form.is_valid():
        try:
            league = accept_invitation(code=form.cleaned_data["code"], actor=actor)
        except (Conflict, NotFound) as error:
            form.add_error("code", str(error))
        else:
            messages.success(request, _("You can now see and enter %(league)s.") % {"league": league.name})
            return redirect(league)
    return render(request, "web/mine/invitation.html", {"form": form})
