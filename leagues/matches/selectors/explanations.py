"""The arithmetic behind one row of a table."""

from dataclasses import asdict

import numpy as np
from django.utils.translation import gettext as _

from engine.results import Results
from engine.stages import Reason, StageRow, Verdict, explain
from engine.values import Json
from leagues.errors import NotFound
from leagues.matches.selectors.searching import matches_in
from leagues.seasons.models import Stage, Standing
from leagues.seasons.selectors.tables import standings_of


def get_standing(stage: Stage, entry_id: int) -> Standing:
    if standing := standings_of(stage).filter(place__entry=entry_id).first():
        return standing
    raise NotFound("no_such_standing", _("This stage's table has no row for that entry."))


def explanation_of(standing: Standing) -> list[Json]:
    """Each step that placed the row, with every opponent's share by name."""
    stage = standing.stage
    group = list(
        stage.standings.filter(place__group=standing.place.group).values_list("place", "place__name", "row")
    )
    seat = {place: row["entrant"] for place, _name, row in group}
    names = {row["entrant"]: name for _place, name, row in group}
    columns = ["group", "round", "slot", "a", "b", "score_a", "score_b", "length"]
    stored = matches_in([stage], entry_id=standing.place.entry_id)
    lines, verdicts = [], {}
    for index, (*line, reason, winner, counts) in enumerate(
        stored.values_list(*columns, "verdict__reason", "verdict__winner", "verdict__counts")
    ):
        lines.append([*line[:3], seat[line[3]], seat[line[4]], *line[5:]])
        if reason:
            verdicts[index] = Verdict(seat.get(winner), counts, Reason(reason))
    matches = Results.from_table(np.array(lines, np.int64).reshape(-1, len(columns)))
    rows = [StageRow(**row) for _place, _name, row in group]
    return [
        asdict(step)
        | {
            "shares": [
                {"opponent": names.get(s.opponent), "bye": s.opponent is None, "value": s.value}
                for s in step.shares
            ]
        }
        for step in explain(stage.plan, rows, standing.row["entrant"], matches, verdicts)
    ]
