"""The form for a new league. Its buttons and presets reshape the list of stages until one creates it."""

from dataclasses import dataclass
from datetime import timedelta

from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES
from engine.stages import Format, Grouping
from engine.text.remarks import InputError
from engine.values import BetweenStages, Json
from leagues.errors import Conflict, invalid
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import free_slug
from leagues.seasons.services.eligibility import MOST_STAGES
from leagues.seasons.services.leagues import create_league
from leagues.seasons.times import Recurrence
from leagues.web.forms import Form
from leagues.web.organiser.league_forms import NewLeagueForm
from leagues.web.organiser.stage_forms import StageForm
from leagues.web.pages import page

_SHAPE = (
    "format",
    "groups",
    "grouping",
    "promote",
    "rounds",
    "rounds_per_matchday",
    "third_place",
    "final_reset",
    "repeat",
    "take",
    "take_per_group",
)
"""The fields that a preset decides."""


_DIVISIONS = {"groups": 2, "grouping": Grouping.DIVISIONS, "promote": 1}
_EVENINGS = Recurrence(frozenset(range(7)), timedelta(hours=21))
_SUNDAYS = Recurrence(frozenset([6]), timedelta(hours=20))


@dataclass(frozen=True)
class Season:
    title: str
    summary: str
    stages: list[Json]


def season_presets(game: AnyGame) -> dict[str, Season]:
    words = game.display.rule_book.words()
    return {
        "weekly": Season(
            _("A weekly league"),
            _("One opponent each week, with time to change your sheet between them."),
            [{"name": _("League"), "rounds_per_matchday": 1, "recurs": _SUNDAYS.title}],
        ),
        "round_robin": Season(
            _("One round robin"),
            _("Everyone meets everyone once. The quickest start."),
            [{"name": _("Round robin")}],
        ),
        "two_stages": Season(
            words.two_stages,
            words.two_stages_summary,
            [{"name": _("First half")}, {"name": _("Second half")}],
        ),
        "cup": Season(
            _("Groups, then a knockout"),
            _("The best two of each group go on. For four entries or more."),
            [
                {"name": _("Group stage"), "groups": 2},
                {"name": _("Knockout"), "format": Format.SINGLE_ELIMINATION, "take_per_group": 2},
            ],
        ),
        "divisions": Season(
            _("Divisions"),
            _("A round robin sorts the field. Two divisions then play twice, and swap one entry between."),
            [
                {"name": _("Placement")},
                *({"name": name, **_DIVISIONS} for name in (_("First half"), _("Second half"))),
            ],
        ),
        "hill": Season(
            _("A hill"),
            _("The best ten stay, and anyone may challenge them. It never ends."),
            [{"name": _("Hill"), "repeat": True, "take": 10, "recurs": _EVENINGS.title}],
        ),
        "swiss": Season(
            _("Swiss"),
            _("A few rounds against opponents on equal points. For a large field."),
            [{"name": _("Swiss"), "format": Format.SWISS}],
        ),
        "double_elimination": Season(
            _("Double elimination"),
            _("A bracket in which it takes two losses to go out."),
            [{"name": _("Double elimination"), "format": Format.DOUBLE_ELIMINATION}],
        ),
    }


def own_part(typed: Json, seasons: dict[str, Season]) -> Json:
    """Return the fields of a stage that its organiser filled in, and that no preset decides."""
    suggested = [each for season in seasons.values() for stage in season.stages for each in stage.items()]
    own = {
        name: value
        for name, value in typed.items()
        if name not in _SHAPE and value not in (None, "") and (name, value) not in suggested
    }
    return {} if own.keys() <= {"unit"} else own  # A list always has something chosen.


_SET_ASIDE = "new_league.set_aside"


@page("GET", "POST")
def new_league(request: HttpRequest) -> HttpResponse:
    actor, posted = Actor.of(request), request.POST
    actor.signed_in()
    blank = League(game=posted.get("game", DEFAULT_GAME))
    prefixes = [prefix for n in range(MOST_STAGES) if f"{(prefix := f'stage{n}')}-format" in posted]
    form = NewLeagueForm(posted or None, blank)
    seasons = season_presets(form.game)
    stages = [StageForm(posted, prefix=prefix) for prefix in prefixes]
    season = posted.get("season") or posted.get("chosen", "weekly")
    set_aside = _read_set_aside(posted.get("set_aside", ""))

    if stages and not posted.keys() & {"season", "add", "remove", "switch"}:
        if league := _create(actor, form, stages):
            messages.success(request, _("Your league is ready."))
            return redirect("console", league.slug)
    else:
        planned = [_typed(stage) for stage in stages if stage.prefix != posted.get("remove")]
        if "season" in posted or not planned:
            shapes = seasons.get(season, seasons["weekly"]).stages
            own = [own_part(stage, seasons) for stage in planned] + set_aside
            planned = [_shaped(*both) for both in zip(shapes, own + [{}] * len(shapes), strict=False)]
            set_aside = own[len(shapes) :]
        elif "switch" not in posted:
            season = ""
            if "add" in posted and len(planned) < MOST_STAGES:
                planned.append(set_aside.pop(0) if set_aside else {})
        typed = _typed(form) if posted else {}
        typed = {"between_stages": BetweenStages.REFIT} | typed  # A weak build can then recover.
        if typed.get("preset") not in form.presets:  # It was another game's.
            typed.pop("preset", None)
        if "switch" in posted and "counter_search" not in posted:  # The last game may have had no lab.
            typed.pop("counter_search", None)
        form = NewLeagueForm(None, blank, typed)
        stages = [StageForm(initial=values, prefix=f"stage{n}") for n, values in enumerate(planned)]

    context = {
        "form": form,
        "stages": stages,
        "refused": form.errors or any(stage.errors for stage in stages),
        "has_room": len(stages) < MOST_STAGES,
        "seasons": seasons,
        "chosen": season,
        "set_aside": signing.dumps(set_aside, salt=_SET_ASIDE) if any(set_aside) else "",
        "games": GAMES,
    }
    return render(request, "web/organiser/new_league.html", context)


def _shaped(shape: Json, own: Json) -> Json:
    """A deadline that was typed takes the place of a preset's."""
    return shape | ({"recurs": ""} if own.keys() & {"deadline", "lasts"} else {}) | own


def _read_set_aside(text: str) -> list[Json]:
    """What was typed for stages after a preset's last. A longer one or a new stage brings it back."""
    try:
        return list(signing.loads(text, salt=_SET_ASIDE))[:MOST_STAGES]
    except signing.BadSignature:
        return []


def _typed(form: Form) -> Json:
    return {field.name: field.value() for field in form}


def _create(actor: Actor, form: NewLeagueForm, stages: list[StageForm]) -> League | None:
    if not all(each.is_valid() for each in (form, *stages)):
        return None
    try:
        with transaction.atomic():
            league = create_league(
                actor=actor,
                slug=form.cleaned_data["slug"] or free_slug(form.cleaned_data["name"]),
                game=form.game.name,
                stages=[stage.settings() for stage in stages],
                **form.settings(),
            )
            _require_deadlines_ahead(league)
            return league
    except (InputError, Conflict) as error:
        for problem in error.problems:
            match problem.location:
                case ("stages", int(index), *within):
                    stages[index].add_error(stages[index].field_at(tuple(within)), problem.message)
                case _:
                    form.add_error(form.field_at(problem.location), problem.message)
    return None


def _require_deadlines_ahead(league: League) -> None:
    """The service allows a past one, since a league file may tell of a season gone by. Here it is a slip."""
    if late := league.stages.filter(deadline__lte=timezone.now()).first():
        message = _("That deadline has passed. Give a later one.")
        raise invalid("deadline_in_the_past", message, "stages", late.number - 1, "deadline")


@page("GET")
def suggested_slug(request: HttpRequest) -> HttpResponse:
    Actor.of(request).signed_in()
    return HttpResponse(free_slug(request.GET.get("name", "")[:120]), content_type="text/plain")
