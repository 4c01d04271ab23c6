"""What the coming stage holds for each entry: a sheet sent, one carried over, or sitting out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.season import state
from engine.season.lineup import prospects, sheet_to_play
from engine.text.remarks import InputError, Remark
from engine.values import Usage
from leagues.errors import Conflict, Forbidden
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Stage, Submission
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.entries import current_submission, entries_of, problems_now, require_keeper
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.selectors.season import add_sealed_sheets, history_of, load_season
from leagues.seasons.selectors.tables import qualifiers


@dataclass(frozen=True)
class Readiness:
    entry: Entry
    status: str
    reason: str | None = None


def entries_to_check(actor: Actor, stage: Stage) -> QuerySet[Entry]:
    require_organiser(actor, stage.league)
    if stage.state != Stage.State.OPEN:
        raise Conflict("stage_not_open", _("'%(stage)s' is not open.") % {"stage": stage.title})
    return entries_of(stage.league).order_by("pk")


def readiness_of(actor: Actor, stage: Stage, entries: Sequence[Entry]) -> list[Readiness]:
    """A sealed sheet that someone else sent shows as submitted even if it is illegal now.

    Otherwise an organiser could read it by banning one skill after another.
    """
    senders = dict(stage.sealed.order_by("pk").values_list("entry", "submitted_by"))  # The latest wins.
    hidden = {entry for entry, sender in senders.items() if not actor.player or sender != actor.player.pk}
    league, ids = stage.league, [entry.pk for entry in entries]
    these = league.entries.filter(pk__range=(min(ids, default=0), max(ids, default=0)))
    season = load_season(league, these, tables=[stage] if stage.is_locked else [])
    unseal = add_sealed_sheets(stage, season.stage(stage.number), season.entries)
    qualified = () if stage.is_locked else qualifiers(stage, league.entries.active_ids()).entries
    found = prospects(season, season.stage(stage.number), ids, qualified, unseal)

    def readiness(entry: Entry, prospect: state.Place | str) -> Readiness:
        if isinstance(prospect, state.Place):
            return Readiness(entry, "submitted" if entry.pk in senders else "carries_over")
        if prospect == state.ILLEGAL_SHEET and entry.pk in hidden:
            return Readiness(entry, "submitted")
        return Readiness(entry, "sits_out", prospect)

    return [readiness(entry, found[entry.pk]) for entry in entries]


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
    history: state.History
    usage: list[Usage]

    @property
    def last_played(self) -> Any:
        return self.history[-1].sheet if self.history else None

    @property
    def takes_sheets(self) -> bool:
        return self.readiness is not None

    @property
    def has_levels(self) -> bool:
        return any(each.unlocked_level > 1 for each in self.usage)


def outlook_of(actor: Actor, entry: Entry) -> Outlook:
    require_keeper(actor, entry)
    coming, history, growth = coming_stage(entry.league), history_of(entry), entry.league.growth
    stage = coming or entry.league.recent_stages[-1]
    game, last_played = stage.game, history[-1].sheet if history else None
    try:
        submission = current_submission(actor, entry)
    except Forbidden:
        submission = None
    sheet = None
    if submission:
        is_superseded = history and submission.matchday <= submission.stage.last_played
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
        history=history,
        usage=[] if sheet is None else game.usage(sheet, history, growth),
    )
