"""Everything that there is to say about a draft."""

from dataclasses import dataclass, field
from typing import Any

from engine.remarks import InputError, Remark, located
from leagues.lab.coming import is_to_come
from leagues.seasons.selectors.season import history_of
from leagues.seasons.services.submitting import SheetSource
from leagues.web.workshop.setup import Setup


@dataclass
class Report:
    """`sheet` is set if it is legal under the rules. A league may still have `problems` with it.

    `playing` is then the sheet to spar with: the one that the league's coming stage would line up.
    """

    sheet: Any = None
    playing: Any = None
    problems: list[Remark] = field(default_factory=list)
    hints: tuple[Remark, ...] = ()
    changes: tuple[Remark, ...] = ()


def check(source: SheetSource, setup: Setup) -> Report:
    game, report = setup.game, Report()
    with located(gather=report.problems):
        report.sheet = report.playing = game.read_sheet(source, setup.rules)
    try:
        sound = game.read_to_admit(source, setup.rules)
    except InputError:
        return report
    if setup.league:
        history = history_of(setup.entry) if setup.entry else []
        with located(gather=report.problems):
            admission = game.admit(sound, history, setup.rules, setup.league.growth)
            sound, report.changes = admission.sheet, admission.changes
            if report.sheet is not None and setup.stage and is_to_come(setup.stage):
                report.playing = sound
        report.problems = list(dict.fromkeys(report.problems))
    report.hints = game.hints(sound, setup.rules)
    return report
