"""Why one entrant stands where it does, in words and figures."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.formats.names import round_title
from engine.results import Results
from engine.stages.plan import Plan
from engine.stages.rows import DISQUALIFIED, PROGRESS, RULING, StageRow
from engine.stages.verdicts import Verdict
from engine.standings import Share, Step, shares
from engine.standings.criteria import criterion_named
from engine.standings.exact import Number
from engine.text.i18n import gettext as _
from engine.values import Integers


@dataclass(frozen=True, slots=True)
class Explanation:
    """One step towards a place. `level` entrants were level going in.

    `shares` add up to `figure`, and one whose opponent is None is the byes. A step that is not a criterion
    has no figure, level or shares.
    """

    criterion: str
    title: str
    rule: str
    figure: Number | None = None
    level: int | None = None
    shares: list[Share] = field(default_factory=list)
    note: str = ""


def explain(
    plan: Plan, rows: Iterable[StageRow], entrant: int, matches: Results, verdicts: Mapping[int, Verdict]
) -> list[Explanation]:
    """The steps that placed `entrant`, in the order they were taken.

    `rows` need only be its group's, and `matches` its own that stand. `verdicts` are by row of `matches`.
    """
    by_entrant = {row.entrant: row for row in rows}
    own = by_entrant[entrant]
    if own.disqualified:
        rule = _("A disqualified entry is listed last, and does not go on.")
        return [Explanation(DISQUALIFIED, _("Disqualified"), rule)]
    group = sorted(
        (row for row in by_entrant.values() if row.group == own.group), key=lambda row: row.position
    )
    sides, scores, outcomes = _as_counted(matches, verdicts, entrant)

    steps = []
    if own.round_reached:
        rule = _("Whoever went further in the bracket ranks higher.")
        steps.append(Explanation(PROGRESS, _("Round reached"), rule, note=round_title(own.round_reached)))
    for step in own.steps:
        name, criterion = step["criterion"], criterion_named(step["criterion"])
        parts = shares(group, entrant, step, sides, scores, points=plan.points, outcomes=outcomes)
        title, rule = _(criterion.title), _(criterion.rule)
        steps.append(Explanation(name, title, rule, step["value"], step["level"], parts, _note(step)))
    if own.decided_by == RULING:
        steps.append(Explanation(RULING, _("Ruling"), _("An organiser ordered those who were still level.")))
    return steps


def _as_counted(
    matches: Results, verdicts: Mapping[int, Verdict], entrant: int
) -> tuple[Integers, Integers, Integers]:
    sides, scores = matches.pairs.sides, matches.scores.astype(np.int64)
    outcomes = np.sign(scores[:, 0] - scores[:, 1])
    counts = np.asarray((sides == entrant).any(axis=1))
    for row in np.flatnonzero(counts).tolist():
        if verdict := verdicts.get(row):
            counts[row] = verdict.counts
            outcomes[row] = 0 if verdict.winner is None else 1 if verdict.winner == sides[row, 0] else -1
            if verdict.reason.is_forfeit:
                scores[row] = 0
    return sides[counts], scores[counts], outcomes[counts]


def _note(step: Step) -> str:
    if not step["unmet"]:
        return ""
    return _(
        "Some of the tied have no match that counts between them, "
        "so this splits them only where no result of it could change the order."
    )


def placed_by(row: StageRow, *, is_champion: bool = True) -> str:
    """In a few words, what put a row where it is. A bracket's winner need not be the league's champion."""
    if row.decided_by == DISQUALIFIED:
        return _("Disqualified")
    if row.decided_by == RULING:
        return _("Ruling")
    if row.decided_by not in (None, PROGRESS):
        return _(criterion_named(row.decided_by).title)
    if row.reached == "champion" and not is_champion:
        return _("Stage winner")
    if row.round_reached:
        return round_title(row.round_reached)
    return _("Tied") if row.tied else ""
