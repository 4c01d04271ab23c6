"""A roster's rows as sheets, leaving one row for each player's character."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import read_sent
from engine.text.i18n import listed
from engine.text.remarks import InputError, Remark
from leagues.errors import Conflict
from leagues.names import name_key
from leagues.rosters.cells import on_row
from leagues.rosters.namesakes import Answers, answer_for, ask
from leagues.rosters.reading import Roster, Row

_MOST_NAMED = 20


@dataclass(frozen=True)
class Candidate:
    row: Row
    name: str
    sheet: Any = field(repr=False)


@contextmanager
def blaming(row: Row, problems: list[Remark]) -> Iterator[None]:
    """Note the block's problems as that row's, and carry on."""
    try:
        yield
    except (InputError, Conflict) as error:
        problems += [on_row(row.number, problem.code, problem.message) for problem in error.problems]


def choose(
    roster: Roster, game: AnyGame, rules: Any, answers: Answers, problems: list[Remark]
) -> list[tuple[Candidate, list[Candidate]]]:
    """Each row that counts, with those that it supersedes, in the order that the characters first appear."""
    groups = defaultdict(list)
    for row in roster.rows:
        with blaming(row, problems):
            sheet = read_sent(game, row.sheet, rules)
            name = game.sheet_name(sheet)
            # Two rows with no player may be two people's.
            groups[name_key(row.player) or row.number, name_key(name)].append(Candidate(row, name, sheet))
    chosen = []
    for group in groups.values():
        numbers, last = [each.row.number for each in group], group[-1]
        several_senders = len({each.row.address for each in group} - {""}) > 1
        if several_senders and (same := answer_for(last.row.player, answers)) is not True:
            problems.append(_two_senders(last, numbers, asks=same is None))
            continue
        possible = roster.timestamps.latest(numbers) if len(group) > 1 else set(numbers)
        *rivals, latest = (each for each in group if each.row.number in possible)
        if any(game.write_sheet(rival.sheet) != game.write_sheet(latest.sheet) for rival in rivals):
            cause = _(
                "Rows %(rows)s are each '%(name)s', and their timestamps do not show which is the latest. "
                "Delete the others, or write the times like 2030-01-31 19:00:05."
            )
            rows = listed([str(number) for number in sorted(possible)[-_MOST_NAMED:]])
            problems.append(
                on_row(latest.row.number, "unclear_order", cause % {"rows": rows, "name": latest.name})
            )
        else:
            chosen.append((latest, [each for each in group if each is not latest]))
    return chosen


def _two_senders(last: Candidate, numbers: list[int], *, asks: bool) -> Remark:
    """Else the later row would silently replace the sheet of somebody else."""
    names = {"name": last.name, "player": last.row.player}
    if asks:
        asked = _("'%(player)s' sent '%(name)s' from more than one e-mail address. Is that one person?")
        return ask(last.row.player, asked % names, numbers, last.row.number)
    cause = _("Row %(row)d also has a character called '%(name)s', and is not the same player's.")
    return on_row(last.row.number, "name_taken", cause % (names | {"row": numbers[0]}))
