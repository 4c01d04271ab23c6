"""A played league, as tables or as JSON. Needs Django set up."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from django.utils.translation import gettext as _
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from api.rows import match_rows, show_matches, show_standings, standing_rows
from api.serializers.entries import AbsenceOut
from api.serializers.matches import ByeOut
from api.serializers.rulings import RulingOut
from api.serializers.tables import OverallOut
from engine.text.i18n import listed
from engine.values import Json
from leagues.database import snapshot
from leagues.exports.tables import words_of
from leagues.matches.selectors.matches import passes_of
from leagues.matches.selectors.rulings import rulings_of
from leagues.matches.selectors.searching import matches_in
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League, Stage, Standing
from leagues.seasons.selectors.lineups import absences_of
from leagues.seasons.selectors.tables import (
    Vacancy,
    notes_on,
    overall_standings_of,
    placed_by_in,
    standings_of,
    vacancies,
)


def report(league: League, *, with_matches: bool) -> Json:
    return {
        "slug": league.slug,
        "name": league.name,
        "champions": [champion["name"] for champion in league.champions],
        "overall": OverallOut(overall_standings_of(league), many=True).data,
        "stages": [_stage_report(stage, with_matches) for stage in league.stages.all()],
    }


def _stage_report(stage: Stage, with_matches: bool) -> Json:
    found = {
        "name": stage.name,
        "format": stage.plan.format,
        "played": stage.total,
        "standings": list(show_standings(standing_rows(standings_of(stage)), stage)),
        "statistics": stage.statistics,
        "absences": AbsenceOut(absences_of(stage), many=True, context={"actor": OPERATOR}).data,
        "rulings": RulingOut(rulings_of(stage), many=True).data,
    }
    if with_matches:
        matches = match_rows(matches_in([stage]).order_by("group", "round", "slot"))
        with snapshot():  # Behind a pooler, a cursor lasts only as long as its transaction.
            found["matches"] = list(show_matches(matches.iterator(5000), [stage]))
        found["byes"] = ByeOut(passes_of(stage), many=True).data
    return found


def print_standings(league: League) -> None:
    console, stages = Console(), league.stages.all()
    entrant = words_of(league).entrant
    for stage in stages:
        filled = vacancies(stage)
        for group, standings in groupby(standings_of(stage), key=lambda standing: standing.place.group):
            title = f"{league.name}: {stage.name}"
            if stage.plan.groups > 1:
                title = f"{title} · {stage.plan.group_title(group)}"
            rows = [
                (
                    s.row,
                    s.place.name,
                    [s.row[key] for key in ("points", "wins", "draws", "losses")],
                    _notes(stage, s, filled.get(s.place.entry_id)),
                )
                for s in standings
            ]
            console.print(
                _table(title, [entrant, _("Points"), _("Won"), _("Drawn"), _("Lost")], rows, _("Placed by"))
            )
    if len(stages) > 1 and league.overall_method == "sum":
        rows = [
            (s.row, s.entry.name, [s.row["points"]], " · ".join(notes_on(s.entry)))
            for s in overall_standings_of(league)
        ]
        console.print(
            _table(_("%(league)s: overall") % {"league": league.name}, [entrant, _("Points")], rows, "")
        )
    if names := [champion["name"] for champion in league.champions]:
        console.print(Text(_("Champion: %(names)s") % {"names": listed(names)}, "bold"))


def _notes(stage: Stage, standing: Standing, vacancy: Vacancy | None) -> str:
    entry = standing.place.entry
    is_said_twice = entry.is_disqualified and standing.stage_row.disqualified
    return " · ".join(
        [*([] if is_said_twice else [placed_by_in(stage, standing)]), *notes_on(entry, vacancy)]
    )


def _table(
    title: str, headings: Sequence[str], rows: Iterable[tuple[Json, str, list[float], str]], last: str
) -> Table:
    numbers = [Column(heading, justify="right") for heading in headings[1:]]
    table = Table(
        Column("#", justify="right"),
        headings[0],
        *numbers,
        last,
        box=box.SIMPLE_HEAD,
        title=Text(title, "bold"),
    )
    for row, name, figures, note in rows:
        table.add_row(
            f"{'=' if row['tied'] else ''}{row['rank']}", Text(name), *map(str, figures), Text(note)
        )
    return table
