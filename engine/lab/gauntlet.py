"""A sheet against a whole field: where it would have come, had they all played a round robin."""

from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np

from engine.game import Game
from engine.lab_tools import Progress
from engine.results import Pairs, Results
from engine.stages import Field, Plan, Rulings, conclude, next_pairs
from engine.stages.plan import LARGEST_GROUP
from engine.standings import DEFAULT_CRITERIA
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark
from engine.values import Json, RulesT, SheetT

_MATCHES_AT_ONCE = 2_000  # Few enough that Cancel is heard promptly under the heaviest rules.


def check_field(size: int) -> None:
    if not 1 <= size <= LARGEST_GROUP:
        message = _("A gauntlet takes from 1 to %(most)d opponents, and this field has %(size)d.")
        raise InputError([Remark("field_size", message % {"most": LARGEST_GROUP, "size": size})])


def gauntlet(
    game: Game[RulesT, SheetT],
    sheet: SheetT,
    field: Sequence[SheetT],
    rules: RulesT,
    *,
    plan: Plan | None = None,
    owners: Sequence[int] | None = None,
    owner: int = 0,
    rulings: Rulings | None = None,
    progress: Progress | None = None,
) -> Json:
    """The sheet joins as the last seed, under the points and criteria of `plan`, whatever its format.

    `owners` and `rulings` are the field's own, and bear on its matches as they did in its stage. A
    sheet whose `owner` is among them scores nothing against that owner's entries.

        {"rank": 3, "of": 9, "tied": false, "decided_by": "points", "points": 16,
         "wins": 5, "draws": 1, "losses": 2, "criteria": ["points"], "values": {"points": 16},
         "matches": [{"opponent": index into field, "name": "Laura", "rank": 1, "outcome": "loss",
                      "hp": [mine, theirs], "turns": 12}]}

    `matches` is in the table's order, and leaves out the disqualified. `game.replay(sheet, opponent, rules)`
    shows any of them.
    """
    check_field(len(field))
    plan, rulings, me = plan or Plan(), rulings or Rulings(), len(field)
    everyone = Plan(points=plan.points, criteria=plan.criteria or DEFAULT_CRITERIA)
    entrants = Field(me + 1, [*(owners or [0] * me), owner], [0] * (me + 1))
    nothing = Results.from_table(np.empty((0, 8), np.int64))
    played = _play(game, [*field, sheet], next_pairs(everyone, entrants, nothing, Rulings()), rules, progress)
    rows = {row.entrant: row for row in conclude(everyone, entrants, played, rulings).rows}

    met = {}
    for index in np.flatnonzero((played.pairs.sides == me).any(axis=1)):
        seats = dict(zip(played.pairs.sides[index].tolist(), played.scores[index].tolist(), strict=True))
        mine = seats.pop(me)
        [(opponent, theirs)] = seats.items()
        met[opponent] = {
            "outcome": "win" if mine > theirs else "loss" if mine < theirs else "draw",
            "hp": [mine, theirs],
            "turns": int(played.lengths[index]),
        }
    own = rows.pop(me)
    figures = ("rank", "tied", "decided_by", "points", "wins", "draws", "losses", "values")
    return {name: getattr(own, name) for name in figures} | {
        "of": me + 1,
        "criteria": list(everyone.criteria),
        "matches": [
            {"opponent": index, "name": game.sheet_name(field[index]), "rank": row.rank, **met[index]}
            for index, row in rows.items()
            if not row.disqualified
        ],
    }


def _play(
    game: Game[RulesT, SheetT],
    sheets: Sequence[SheetT],
    pairs: Pairs,
    rules: RulesT,
    progress: Progress | None,
) -> Results:
    game.warm_up(len(pairs), nullcontext)  # By the whole job: no one batch would repay it.
    prepared = game.prepare(sheets, rules)
    scores, lengths = np.empty((len(pairs), 2), np.int64), np.empty(len(pairs), np.int16)
    for start in range(0, len(pairs), _MATCHES_AT_ONCE):
        some = slice(start, min(start + _MATCHES_AT_ONCE, len(pairs)))
        scores[some], lengths[some], _wear = game.play_pairs(prepared, pairs.sides[some], rules)
        if progress:
            progress(some.stop)
    return Results(pairs, scores, lengths)
