"""An entry's story and picture: its keeper changes them, and an organiser may take them down."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from leagues.players.actors import Actor
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, require_organiser
from leagues.seasons.services.profiles import change_profile, remove_profile
from leagues.web.mine.forms import ProfileForm, RemovalForm
from leagues.web.mine.lookups import kept_entry, player_of
from leagues.web.pages import page, posted


@page("GET", "POST")
def edit_profile(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    form = ProfileForm(posted(request), request.FILES or None, profile=entry)
    if form.is_valid():
        with form.showing_problems():
            change_profile(entry=entry, actor=actor, **form.changes())
            messages.success(request, form.saved_message())
            return redirect("my-entry", slug, entry_id)
    form.hold_picture()
    return render(request, "web/mine/profile.html", {"entry": entry, "league": entry.league, "form": form})


@page("GET", "POST")
def take_profile_down(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = Actor.of(request)
    league = get_league(actor, slug)
    require_organiser(actor, league)
    entry, form = get_entry(league, entry_id), RemovalForm(posted(request))
    if form.is_valid():
        remove_profile(entry=entry, actor=actor, reason=form.cleaned_data["reason"])
        messages.success(request, _("The story and picture are removed."))
        return redirect("entry", slug, entry_id)
    return render(
        request, "web/mine/remove_profile.html", {"entry": entry, "league": entry.league, "form": form}
    )
