"""Rows whose player's name is also another row's or a guest's. Only the organiser knows who is who."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.text.remarks import Remark
from leagues.errors import Conflict, invalid
from leagues.names import name_key
from leagues.rosters.cells import on_row
from leagues.rosters.outcomes import Action, Outcome
from leagues.seasons.services.guests import GuestList, Question, SharedName

EVERY_OTHER = "*"
_MOST_NAMED = 20

Answers = Mapping[str, bool]
"""By a name's key, whether all who have it are one person."""


def read_answers(same_player: Iterable[str] = (), different_players: Iterable[str] = ()) -> Answers:
    answers = {name_key(name): True for name in same_player}
    for name in different_players:
        if answers.setdefault(name_key(name), False):
            message = _("'%(player)s' cannot be both the same player and different players.")
            raise invalid("contradictory_answers", message % {"player": name}, "different_players")
    return answers


def answer_for(player: str, answers: Answers) -> bool | None:
    return answers.get(name_key(player), answers.get(EVERY_OTHER))


def ask(player: str, asked: str, rows: Iterable[int], at: int) -> Remark:
    """The question, as a problem of row `at` that names all the `rows` which have the name."""
    numbers = sorted(rows)[:_MOST_NAMED]
    if len(numbers) > 1:
        asked += " " + _("The name is on rows %(rows)s.") % {"rows": listed(map(str, numbers))}
    how = _(
        "Give the name as same_player or different_players (for the command, --same-player or "
        "--different-players)."
    )
    problem = on_row(at, "shared_name", asked)
    return Question(problem.code, f"{problem.message} {how}", problem.location, player, problem.message)


def find_people(outcomes: Sequence[Outcome], guests: GuestList, answers: Answers) -> list[Remark]:
    """Give each new entry its `person`. Returns a question for each shared name that has no answer."""
    rows = defaultdict(list)
    for outcome in outcomes:
        rows[name_key(outcome.row.player)].append(outcome.row.number)
    problems: dict[str, Remark] = {}
    for outcome in (each for each in outcomes if each.action == Action.ADD):
        player, number = outcome.row.player, outcome.row.number
        try:
            outcome.person = guests.add(player, outcome.name, answer_for(player, answers))
        except SharedName as shared:
            if (key := name_key(player)) not in problems:
                problems[key] = ask(player, shared.asked, rows[key], number)
        except Conflict as conflict:
            problems.setdefault(name_key(player), on_row(number, conflict.problems[0].code, str(conflict)))
        else:
            if len(characters := outcome.person.characters) > 1:
                note = _("This player also has '%(name)s'. Both will be entered.")
                outcome.note = note % {"name": characters[0]}
    return list(problems.values())
