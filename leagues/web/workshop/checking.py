"""Everything that there is to say about a draft."""

from dataclasses import dataclass, field
from typing import Any

from engine.game import Json
from engine.remarks import InputError, Remark, located
from leagues.seasons.selectors.history import history_of
from leagues.web.workshop.setup import Setup


@dataclass
class Report:
    """`sheet` is set if it is legal under the rules. A league may still have `problems` with it."""

    sheet: Any = None
    problems: list[Remark] = field(default_factory=list)
    hints: tuple[Remark, ...] = ()
    changes: tuple[Remark, ...] = ()


def check(source: Json, setup: Setup) -> Report:
    game, report = setup.game, Report()
    with located(gather=report.problems):
        report.sheet = game.read_sheet(source, setup.rules)
    try:
        sound = game.read_to_admit(source, setup.rules)
    except InputError:
        return report
    if setup.league:
        history = history_of(setup.entry) if setup.entry else []
        with located(gather=report.problems):
            admission = game.admit(sound, history, setup.rules, setup.league.growth)
            sound, report.changes = admission.sheet, admission.changes
        report.problems = list(dict.fromkeys(report.problems))
    report.hints = game.hints(sound, setup.rules)
    return report
