"""A sheet against a whole field: where it would have come, had they all played a round robin."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from engine.game import SECOND, AnyGame, Game
from engine.lab.odds import Odds, practice_seed
from engine.lab_tools import Progress
from engine.results import Pairs, Results
from engine.stages import Field, Plan, Rulings, conclude, next_pairs, no_results
from engine.stages.plan import LARGEST_GROUP
from engine.standings import DEFAULT_CRITERIA
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark
from engine.values import Integers, Json, RulesT, SheetT

ROLLS = 20
"""How often the sheet's own matches are played in a game of dice."""
_MOST_WORK = 600 * SECOND
"""In a game of dice, so that even the longest matches end within a job's usual time."""
_MATCHES_AT_ONCE = 2_000  # Few enough that Cancel is heard promptly under the heaviest rules.


def matches_in(size: int, game: AnyGame) -> int:
    """All that a gauntlet plays with a field of that size."""
    return Plan().total(size + 1) + size * (ROLLS - 1) * game.has_dice


def check_field(size: int, game: AnyGame, rules: Any) -> None:
    most = LARGEST_GROUP
    if game.has_dice:
        affordable = _MOST_WORK // game.work(rules)
        most = bisect_right(range(game.largest_group + 1), affordable, key=lambda n: matches_in(n, game)) - 1
    if not 1 <= size <= most:
        message = _("A gauntlet takes from 1 to %(most)d opponents, and this field has %(size)d.")
        raise InputError([Remark("field_size", message % {"most": most, "size": size})])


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

    With dice, all this is of the roll in which the sheet's rank is the middle one. Each match also has its
    "seed", and its "odds" over every roll. The result has those "odds" in all, the number of "rolls", and
    the best and the worst of the sheet's "ranks" once the luckiest and the unluckiest roll are left out.
    """
    check_field(len(field), game, rules)
    plan, rulings, me = plan or Plan(), rulings or Rulings(), len(field)
    everyone = Plan(points=plan.points, criteria=plan.criteria or DEFAULT_CRITERIA)
    entrants = Field(me + 1, [*(owners or [0] * me), owner], [0] * (me + 1))
    pairs = next_pairs(everyone, entrants, no_results(), Rulings())
    own = np.flatnonzero((pairs.sides == me).any(axis=1))
    rolls = list(_rolls(game, [*field, sheet], pairs, own, rules, progress))
    tables = [conclude(everyone, entrants, played, rulings).rows for played in rolls]
    places = [next(row for row in table if row.entrant == me) for table in tables]
    best_first = sorted(range(len(rolls)), key=lambda roll: (places[roll].rank, -places[roll].points))
    shown = best_first[len(rolls) // 2]

    index_of = {int(pairs.sides[index].min()): index for index in own.tolist()}
    matches, odds = [], []
    for row in (row for row in tables[shown] if row.entrant != me and not row.disqualified):
        index = index_of[row.entrant]
        scores = [
            played.scores[index].tolist()[:: 1 if pairs.sides[index][0] == me else -1] for played in rolls
        ]
        mine, theirs = scores[shown]
        match = {
            "opponent": row.entrant,
            "name": game.sheet_name(field[row.entrant]),
            "rank": row.rank,
            "outcome": "win" if mine > theirs else "loss" if mine < theirs else "draw",
            "hp": [mine, theirs],
            "turns": int(rolls[shown].lengths[index]),
        }
        if game.has_dice:
            odds.append(Odds(scores, ROLLS * game.games_in(rules)))
            match |= {"seed": _seed(shown, me, row.entrant), "odds": odds[-1].as_json()}
        matches.append(match)
    figures = ("rank", "tied", "decided_by", "points", "wins", "draws", "losses", "values")
    result = {name: getattr(places[shown], name) for name in figures}
    if odds:
        ranks = [places[best_first[1]].rank, places[best_first[-2]].rank]
        result |= {"rolls": ROLLS, "ranks": ranks, "odds": Odds.of_all(odds).as_json()}
    return result | {"of": me + 1, "criteria": list(everyone.criteria), "matches": matches}


def _seed(roll: int, first: int, second: int) -> str:
    return practice_seed(f"gauntlet|{roll}|{first}|{second}")


def _rolls(
    game: Game[RulesT, SheetT],
    sheets: Sequence[SheetT],
    pairs: Pairs,
    own: Integers,
    rules: RulesT,
    progress: Progress | None,
) -> Iterator[Results]:
    """Play all the pairs. With dice, the last sheet's `own` are then played again for each further roll."""
    game.warm_up(len(pairs), nullcontext)  # By the whole job: no one batch would repay it.
    prepared, done = game.prepare(sheets, rules), 0
    at_once = max(1, min(_MATCHES_AT_ONCE, 4 * SECOND // game.work(rules)))
    # A seed repeats a match only in the same seats, and a replay lists the last sheet first.
    swapped = (pairs.sides[:, 0] < pairs.sides[:, 1]) & game.has_dice
    scores, lengths = np.empty((len(pairs), 2), np.int64), np.empty(len(pairs), np.int16)
    for roll in range(ROLLS if game.has_dice else 1):
        due = own if roll else np.arange(len(pairs))
        for start in range(0, len(due), at_once):
            some = due[start : start + at_once]
            sides = np.where(swapped[some, None], pairs.sides[some, ::-1], pairs.sides[some])
            seeds = [_seed(roll, *pair) for pair in sides.tolist()] if game.has_dice else None
            played, lengths[some], _wear = game.play_pairs(prepared, sides, rules, seeds)
            scores[some] = np.where(swapped[some, None], played[:, ::-1], played)
            done += len(some)
            if progress:
                progress(done)
        yield Results(pairs, scores, lengths)
        scores, lengths = scores.copy(), lengths.copy()
