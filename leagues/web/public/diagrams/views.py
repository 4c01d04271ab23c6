"""The diagrams' pages. A number that is out of range in a query gives the nearest one."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.stages import Format
from engine.values import Json
from leagues.errors import NotFound
from leagues.matches.selectors.results import Entrant, entrants_of, results_of
from leagues.names import name_key
from leagues.seasons.models import Stage
from leagues.seasons.selectors.tables import crowns, standings_of
from leagues.web.pages import page
from leagues.web.public.diagrams.bracket import Drawing
from leagues.web.public.diagrams.crosstable import OVERVIEW_PIXELS, Crosstable, Line
from leagues.web.public.diagrams.rounds import Round, rounds_stored
from leagues.web.public.stages import stage_at


def number_asked(request: HttpRequest, key: str, most: int, *, least: int = 1, default: int = 1) -> int:
    try:
        number = int(request.GET.get(key, default))
    except ValueError:
        number = default
    return max(least, min(number, most))


class EntrantFinder:
    """Finds the entrants that a query names, and keeps what to say of the names that it does not find."""

    def __init__(self, request: HttpRequest, entrants: Sequence[Entrant]) -> None:
        self._query, self.entrants = request.GET, entrants
        self.problems: list[str] = []

    def named_by(self, key: str) -> Entrant | None:
        """The entrant with that name, or else the one with the shortest name that contains it."""
        typed = self._query.get(key, "")
        if not (wanted := name_key(typed)):
            return None
        fitting = [entrant for entrant in self.entrants if wanted in name_key(entrant.name)]
        if not fitting:
            self.problems.append(_("There is no entry called '%(name)s' here.") % {"name": typed})
        return min(fitting, key=lambda each: (each.name != typed, len(name_key(each.name))), default=None)


ORDERS = {"picks": "entrants", "wins": "win_rate"}


def skill_lines(game: AnyGame, skills: list[Json], order: str) -> list[Json]:
    lines = [
        _in_percent(skill)
        | {
            "name": game.display.pick_name(skill["skill"]),
            "levels": [_in_percent(each) for each in skill["levels"]],
        }
        for skill in skills
    ]
    return sorted(lines, key=lambda line: -(line[ORDERS[order]] or 0))


def _in_percent(showing: Json) -> Json:
    return showing | {key: showing[key] and round(100 * showing[key], 1) for key in ("share", "win_rate")}


_CARDS_PER_PAGE = 48


@page("GET")
def crosstable(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    if stage.plan.format is not Format.ROUND_ROBIN:
        return _instead(request, stage, _("Only a round robin has a crosstable."))
    if not stage.last_played:
        return _not_yet(request, stage, _("The crosstable appears with the stage's first results."))
    finder = EntrantFinder(request, entrants_of(stage))
    found, against = finder.named_by("name"), finder.named_by("against")
    group = _group(request, stage, found or against)
    if against and _group(request, stage, against) != group:
        finder.problems.append(_("Those two are in different groups, so they did not meet."))
        against = None
    table = _crosstable(stage, group)
    last = table.size - table.span + 1

    def start(key: str, click: str, entrant: Entrant | None) -> int:
        if click in request.GET:
            pixel = number_asked(request, click, OVERVIEW_PIXELS, least=0)
            return table.start_around(1 + pixel * table.size // OVERVIEW_PIXELS)
        return table.start_around(table.position_of(entrant)) if entrant else number_asked(request, key, last)

    top, left = start("row", "y", found), start("column", "x", against)
    context = {
        "table": table,
        "rows": table.window(top, left),
        "columns": table.lines[left - 1 : left - 1 + table.span],
        "top": top,
        "left": left,
        "bottom": top + table.span - 1,
        "right": left + table.span - 1,
        "moves": [
            (sign, words, row, column, (row, column) != (top, left))
            for sign, words, row, column in (
                ("←", _("Earlier columns"), top, max(1, left - table.span)),
                ("↑", _("Earlier rows"), max(1, top - table.span), left),
                ("↓", _("Later rows"), min(last, top + table.span), left),
                ("→", _("Later columns"), top, min(last, left + table.span)),
            )
        ],
        "pixels": OVERVIEW_PIXELS,
    }
    return _show(
        request, stage, "crosstable", **context, group=group, finder=finder, found=found, against=against
    )


@page("GET")
def overview(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    if stage.plan.format is not Format.ROUND_ROBIN or not stage.last_played:
        raise NotFound("no_crosstable", _("Only a round robin with results has this picture."))
    response = HttpResponse(_crosstable(stage, _group(request, stage)).picture(), content_type="image/png")
    # A ruling or a matchday gives the picture a new address.
    if request.GET.get("generation") == f"{stage.generation}.{stage.last_played}":
        patch_cache_control(response, private=True, max_age=24 * 3600)
    return response


@page("GET")
def bracket(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    if not stage.plan.format.is_knockout:
        return _instead(request, stage, _("Only an elimination stage has a bracket."))
    if not stage.is_locked:
        return _not_yet(request, stage, _("The bracket is drawn when the stage locks."))
    drawing = Drawing(stage.plan, results_of(stage))
    finder, layout = EntrantFinder(request, drawing.results.entrants), drawing.layout
    way = []
    if code := request.GET.get("to") or request.GET.get("at"):
        if not (fixture := drawing.fixture(code)):
            raise NotFound("no_such_match", _("This bracket has no match '%(code)s'.") % {"code": code})
        way = layout.way_to(fixture)
        if request.GET.get("to") and fixture != way[-1]:
            way.append(fixture)
    found = finder.named_by("name")
    context = {
        "trees": [drawing.tree(top) for top in (way[-1:] if len(way) > 1 else layout.tops())],
        "way": [drawing.box(top).name for top in way[1:]],
        "run": drawing.run_of(found) if found else [],
        "champion": drawing.champion,
        "is_champion": drawing.champion and crowns(stage, drawing.champion.entry_id),
    }
    return _show(request, stage, "bracket", **context, finder=finder, found=found)


@page("GET")
def rounds(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    if stage.plan.format.is_knockout:
        return _instead(request, stage, _("An elimination stage's rounds are in its bracket."))
    swiss = stage.plan.format is Format.SWISS
    waiting = _("Each round appears here when it has been played.")
    if not swiss and not stage.last_played:
        return _not_yet(request, stage, _("The rounds appear with the stage's first results."))
    if not stage.is_locked:
        return _not_yet(request, stage, waiting)
    finder = EntrantFinder(request, entrants_of(stage))
    found = finder.named_by("name")
    group = _group(request, stage, found)
    results = results_of(stage, group)
    if not (stored := rounds_stored(stage, results)):
        return _not_yet(request, stage, waiting)
    shown = number_asked(request, "round", stored, default=1 if stage.finished_at else stored)
    round = Round(stage.plan, results, shown)
    slot = round.slot_of(found) if found else None
    asked = request.GET.get("page", 1 + (slot or 0) // _CARDS_PER_PAGE)
    rows = Paginator(round.rows, _CARDS_PER_PAGE).get_page(asked)
    context = {
        "round": shown,
        "stored": stored,
        "numbers": Paginator(range(stored), 1).get_elided_page_range(shown, on_each_side=3, on_ends=1),
        "page": rows,
        "cards": [(row - round.rows.start + 1, round.card(row)) for row in rows],
        "idle": round.idle(),
        "swiss": swiss,
        "ruled": bool(results.rulings.overruled or results.rulings.disqualified),
    }
    return _show(request, stage, "rounds", **context, group=group, finder=finder, found=found)


@page("GET")
def statistics(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    stage = stage_at(request, slug, number)
    if not stage.last_played:
        return _not_yet(request, stage, _("Statistics appear with the stage's first results."))
    if stage.statistics is None:
        message = _("The statistics are being worked out. They will appear here in a moment.")
        return _show(request, stage, "instead", message=message, waiting=True)
    group = _group(request, stage)
    order = asked if (asked := request.GET.get("order", "")) in ORDERS else "picks"
    skills = skill_lines(stage.game, stage.statistics[group - 1]["skills"], order)
    return _show(request, stage, "statistics", skills=skills, order=order, group=group)


def _group(request: HttpRequest, stage: Stage, entrant: Entrant | None = None) -> int:
    """The entrant's, or else the one asked for."""
    if entrant:
        return stage.places.values_list("group", flat=True).get(entry=entrant.entry_id)
    return number_asked(request, "group", stage.plan.groups)


def _crosstable(stage: Stage, group: int) -> Crosstable:
    results = results_of(stage, group)
    rows = standings_of(stage, group=group).values_list("row__entrant", "row__rank", "row__points")
    lines = [Line(results.entrants[index], n, *figures) for n, (index, *figures) in enumerate(rows, start=1)]
    return Crosstable(results, lines)


def _not_yet(request: HttpRequest, stage: Stage, message: str) -> HttpResponse:
    if stage.state == Stage.State.CANCELLED:
        message = _("This stage was cancelled before it finished.")
    return _show(request, stage, "instead", message=message, waiting=stage.state == Stage.State.PLAYING)


def _instead(request: HttpRequest, stage: Stage, message: str) -> HttpResponse:
    return _show(request, stage, "instead", message=message, misfit=True)


def _show(request: HttpRequest, stage: Stage, template: str, **context: Any) -> HttpResponse:
    context |= {"league": stage.league, "stage": stage, "groups": range(1, stage.plan.groups + 1)}
    if template in ("crosstable", "bracket", "rounds"):
        context["withdrawn"] = stage.league.entries.filter(places__stage=stage).withdrawn_ids()
    return render(request, f"web/diagrams/{template}.html", context)
