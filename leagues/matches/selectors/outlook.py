"""What the coming stage holds for one entry, as its keeper may see it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.remarks import InputError, Remark
from engine.season.lineup import sheet_to_play
from engine.values import Usage
from leagues.errors import Forbidden
from leagues.matches.selectors.readiness import Readiness, readiness_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Stage, Submission
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.entries import current_submission, problems_now, require_keeper
from leagues.seasons.selectors.season import history_of


@dataclass(frozen=True)
class Outlook:
    """`stage` is the coming one, or else the last. `readiness` is known only while it is open.

    `sheet` is what would play in it, and `last_played` what played before. A sealed sheet that someone else
    sent is None, as is its `submission`.
    """

    stage: Stage
    is_over: bool
    readiness: Readiness | None
    problems: tuple[Remark, ...]
    submission: Submission | None
    sheet: Any
    last_played: Any
    usage: list[Usage]

    @property
    def takes_sheets(self) -> bool:
        return self.readiness is not None

    @property
    def has_levels(self) -> bool:
        return any(each.unlocked_level > 1 for each in self.usage)


def outlook_of(actor: Actor, entry: Entry) -> Outlook:
    require_keeper(actor, entry)
    coming, history, growth = coming_stage(entry.league), history_of(entry), entry.league.growth
    stage = coming or list(entry.league.stages.all())[-1]
    game, last_played = stage.game, history[-1].sheet if history else None
    try:
        submission = current_submission(actor, entry)
    except Forbidden:
        submission = None
    sheet = None
    if submission:
        is_superseded = history and submission.stage.finished_at
        sheet = last_played if is_superseded else game.load_sheet(submission.sheet)
        with suppress(InputError):  # `problems` tells of it.
            sheet = sheet_to_play(game, sheet, history, stage.rules_in_force(), growth) if coming else sheet
    return Outlook(
        stage=stage,
        is_over=coming is None,
        readiness=readiness_of(actor, stage, [entry])[0] if stage.state == Stage.State.OPEN else None,
        problems=problems_now(actor, entry) if coming else (),
        submission=submission,
        sheet=sheet,
        last_played=last_played,
        usage=[] if sheet is None else game.usage(sheet, history, growth),
    )
