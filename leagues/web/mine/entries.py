"""One entry of mine: its sealed sheet and receipt, its story and picture, and leaving."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from engine.game import Json
from leagues.matches.selectors.outlook import outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, Entry, Standing
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, require_organiser
from leagues.seasons.services.membership import withdraw
from leagues.seasons.services.profiles import change_profile, remove_profile
from leagues.web.forms import Form
from leagues.web.mine.finding import kept_entry, player_of, posted
from leagues.web.mine.forms import ProfileForm, RemovalForm
from leagues.web.pages import page


def _about(entry: Entry) -> Json:
    return {"entry": entry, "league": entry.league}


def _latest_standing(entry: Entry) -> Standing | None:
    rows = Standing.objects.filter(place__entry=entry).select_related("stage")
    return rows.order_by("stage__number").last()


def _prospects(request: HttpRequest, slug: str, entry_id: int) -> Json:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    ahead = outlook_of(actor, entry)
    reason = ahead.readiness and ahead.readiness.reason
    return _about(entry) | {
        "outlook": ahead,
        "latest": _latest_standing(entry),
        "rules": ahead.stage.rules_in_force(),
        "absence": Absence.Reason(reason) if reason else None,
    }


@page("GET")
def my_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    return render(request, "web/mine/entry.html", _prospects(request, slug, entry_id))


@page("GET")
def outlook(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    """My leagues fetches this for each running entry, since it takes that entry's whole history."""
    return render(request, "web/mine/outlook.html", _prospects(request, slug, entry_id))


@page("GET", "POST")
def edit_profile(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    form = ProfileForm(posted(request), request.FILES or None, profile=entry)
    if form.is_valid():
        with form.showing_problems():
            change_profile(entry=entry, actor=actor, **form.changes())
            messages.success(request, _("The story and picture are saved."))
            return redirect("my-entry", slug, entry_id)
    return render(request, "web/mine/profile.html", _about(entry) | {"form": form})


@page("GET", "POST")
def withdraw_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    form = Form(posted(request))
    if form.is_valid():
        with form.showing_problems():
            withdraw(entry=entry, actor=actor)
            return redirect("my-entry", slug, entry_id)
    return render(request, "web/mine/withdraw.html", _about(entry) | {"form": form})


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
    return render(request, "web/mine/remove_profile.html", _about(entry) | {"form": form})
