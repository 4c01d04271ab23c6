"""One entry of mine: its sealed sheet and receipt, its choices between stages, its story and picture."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from engine.values import Json, Levels, Usage
from leagues.matches.selectors.fixtures import Fixtures
from leagues.matches.selectors.readiness import Outlook, outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, Entry, Standing, bulk_of
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, require_organiser
from leagues.seasons.selectors.notices import last_void
from leagues.seasons.services.entries import change_profile, remove_profile, withdraw
from leagues.web.forms import Form
from leagues.web.pages import page, posted
from leagues.web.player.forms import ProfileForm, RemovalForm, SheetForm, as_text
from leagues.web.player.lookups import kept_entry, player_of
from leagues.web.player.submitting import take_sheet
from leagues.web.templatetags.site import game_template

_OPPONENTS = 3


def _about(entry: Entry) -> Json:
    return {"entry": entry, "league": entry.league}


def _latest_standing(entry: Entry) -> Standing | None:
    rows = Standing.objects.filter(place__entry=entry).select_related("stage").defer(*bulk_of("stage__"))
    return rows.order_by("stage__number").last()


def _unlocked(ahead: Outlook) -> list[Usage]:
    """The skills that have earned a higher level than they last played at."""
    if not (ahead.takes_sheets and ahead.history):
        return []
    game, last = ahead.stage.game, ahead.last_played
    usage = zip(game.usage(last, ahead.history, ahead.stage.league.growth), game.picks(last), strict=False)
    return [each for each, (_pick, level) in usage if each.unlocked_level > level]


def _next_up(entry: Entry, ahead: Outlook) -> Json:
    """The open matchday's first few opponents, with their last revealed sheets."""
    stage = ahead.stage
    if not (stage.is_locked and ahead.takes_sheets and entry.is_active):
        return {}
    fixtures = Fixtures(stage, matchday=stage.matchday, entry=entry.pk)
    opponents = [(each, each.opponent_of(entry.pk)) for each in fixtures[:_OPPONENTS]]
    places = stage.places.select_related("entry").in_bulk(
        [side.place for _each, side in opponents if side.place]
    )
    standings = {each.place_id: each for each in stage.standings.filter(place__in=places)}
    return {
        "is_under_way": True,
        "further_opponents": len(fixtures) - len(opponents),
        "opponents": [
            {
                "fixture": each,
                "side": side,
                "place": (place := places.get(side.place)),
                "standing": standings.get(side.place or 0),
                "sheet": place and stage.game.load_sheet(place.shown_sheet),
            }
            for each, side in opponents
        ],
    }


def _prospects(request: HttpRequest, slug: str, entry_id: int) -> Json:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    ahead = outlook_of(actor, entry)
    reason = ahead.readiness and ahead.readiness.reason
    return _about(entry) | {
        "outlook": ahead,
        "latest": _latest_standing(entry),
        "rules": ahead.stage.rules_in_force(),
        "void": last_void(ahead.stage),
        "unlocked": _unlocked(ahead),
        **_next_up(entry, ahead),
        "absence": Absence.Reason(reason) if reason else None,
    }


@page("GET")
def my_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    return render(request, "web/player/entry.html", _prospects(request, slug, entry_id))


@page("GET")
def outlook(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    """My leagues fetches this for each running entry, since it takes many queries."""
    return render(request, "web/player/outlook.html", _prospects(request, slug, entry_id))


@page("GET", "POST")
def withdraw_entry(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    form = Form(posted(request))
    if form.is_valid():
        with form.showing_problems():
            withdraw(entry=entry, actor=actor)
            return redirect("my-entry", slug, entry_id)
    return render(request, "web/player/withdraw.html", _about(entry) | {"form": form})


@page("GET", "POST", get="practice", post="practice")
def level_up(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    league, ahead = entry.league, outlook_of(actor, entry)
    if ahead.sheet is None:
        return redirect("my-entry", slug, entry_id)
    game, rules = ahead.stage.game, ahead.stage.rules_in_force()
    is_automatic = league.growth.levels == Levels.AUTOMATIC
    context = {
        "league": league,
        "entry": entry,
        "outlook": ahead,
        "rules": rules,
        "before": ahead.last_played if is_automatic and ahead.last_played else ahead.sheet,
        "after": game.display.level_up.choose(ahead.sheet, request.POST),
        "choosing": league.growth.levels == Levels.CHOSEN and not ahead.is_over,
    }
    if request.method != "POST":
        options = game.display.level_up.options(ahead.sheet, rules, ahead.usage)
        return render(request, "web/player/between_stages.html", context | {"options": options})
    if "HX-Request" in request.headers:
        return render(request, game_template(league.game, "before_and_after"), context)
    if "confirm" in request.POST:  # Sealing spends another limit, so it has its own page.
        return redirect("level-up", slug, entry_id)
    form = SheetForm({"sheet": as_text(game.write_sheet(context["after"]))})
    return take_sheet(request, actor, league, entry, form)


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
    return render(request, "web/player/profile.html", {"entry": entry, "league": entry.league, "form": form})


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
        request, "web/player/remove_profile.html", {"entry": entry, "league": entry.league, "form": form}
    )
