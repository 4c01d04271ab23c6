"""One entry of mine: its sealed sheet and receipt, how it stands, and leaving."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engine.values import Json
from leagues.matches.selectors.outlook import outlook_of
from leagues.seasons.models import Absence, Entry, Standing
from leagues.seasons.services.membership import withdraw
from leagues.web.forms import Form
from leagues.web.mine.lookups import kept_entry, player_of
from leagues.web.pages import page, posted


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
def withdraw_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    form = Form(posted(request))
    if form.is_valid():
        with form.showing_problems():
            withdraw(entry=entry, actor=actor)
            return redirect("my-entry", slug, entry_id)
    return render(request, "web/mine/withdraw.html", _about(entry) | {"form": form})
