"""The kinds of letter: which trail record brings each, who gets it, and what it says.

A letter is plain text, with nothing that its reader's pages do not show, and never a sheet.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.matches.services.ruling import correction_of
from leagues.names import one_line
from leagues.players.models import Player
from leagues.seasons.models import League, Staff, Stage
from leagues.seasons.selectors.doubts import warned_players, warnings_for
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.selectors.tables import standings_of
from leagues.seasons.times import show_time
from leagues.webhooks.selectors import turned_off


@dataclass(frozen=True)
class News:
    """A letter's words. It ends with `prompt`, and a link to `path` on the site."""

    subject: str
    lines: list[str]
    prompt: str
    path: str


@dataclass(frozen=True)
class Kind:
    """Both functions take the league and the record's details.

    `readers` returns the ids of the players concerned. `news` is called as the letter is sent, in its
    reader's language, and returns None if it has stopped being news.
    """

    readers: Callable[[League, Json], Collection[int]]
    news: Callable[[League, Json, Player], News | None]


def _who_can_play(league: League, details: Json) -> set[int]:
    return _owners(league, may_play(get_stage(league, details["stage"])))


def _opened(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    if stage.state != Stage.State.OPEN:
        return None
    subject = _("%(league)s: %(stage)s is open") % _names(stage)
    return News(subject, [_deadline(stage)], _("Check or change your sheet:"), reverse("my-leagues"))


def _who_played(league: League, details: Json) -> set[int]:
    stage = get_stage(league, details["stage"])
    return _owners(league, set(stage.standings.values_list("place__entry", flat=True)))


def _finished(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    return News(
        _("%(league)s: %(stage)s has finished") % _names(stage),
        list(_ranks(stage, reader)),
        _("See the standings and the replays:"),
        reverse("stage", args=[league.slug, stage.number]),
    )


def _corrected(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    return News(
        _("%(league)s: a ruling has changed the result of %(stage)s") % _names(stage),
        [*correction_of(league, details).sentences(_as_text), *_ranks(stage, reader)],
        _("See the standings and the replays:"),
        reverse("stage", args=[league.slug, stage.number]),
    )


def _who_ever_played(league: League, details: Json) -> set[int]:
    """Those whom a replay has left out, too."""
    return _owners(league, set(get_stage(league, details["stage"]).places.values_list("entry", flat=True)))


def _organisers(league: League, details: Json) -> set[int]:
    return set(league.staff.filter(role=Staff.Role.ORGANISER).values_list("player", flat=True))


def _held(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    if not stage.hold or reader.pk not in _organisers(league, details):
        return None
    return News(
        _("%(league)s: %(stage)s is waiting for you") % _names(stage),
        [stage.get_hold_display()],
        _("Move the deadline, or lock the stage:"),
        reverse("console", args=[league.slug]),
    )


def _turned_off(league: League, details: Json, reader: Player) -> News | None:
    webhook = turned_off([league]).filter(pk=details["webhook"]).first()
    if webhook is None or reader.pk not in _organisers(league, details):
        return None
    names = {"league": _as_text(league.name), "number": webhook.pk}
    return News(
        _("%(league)s: webhook %(number)s was turned off") % names,
        [webhook.get_turned_off_for_display()],
        _("See to it here:"),
        reverse("webhook", args=[league.slug, webhook.pk]),
    )


def _who_must_mend(league: League, details: Json) -> set[int]:
    return warned_players(get_stage(league, details["stage"]))


def _to_mend(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    warnings = [warning for warning in warnings_for(reader, league) if warning.stage == stage]
    if not warnings:
        return None
    return News(
        _("%(league)s: a sheet must be mended for %(stage)s") % _names(stage),
        [*(_as_text(warning.remark.message) for warning in warnings), _deadline(stage)],
        _("Check or change your sheet:"),
        warnings[0].path,
    )


KINDS = {
    "stage.rechecked": Kind(_who_must_mend, _to_mend),
    "stage.opened": Kind(_who_can_play, _opened),
    "stage.finished": Kind(_who_played, _finished),
    "stage.corrected": Kind(_who_ever_played, _corrected),
    "stage.held": Kind(_organisers, _held),
    "webhook.turned_off": Kind(_organisers, _turned_off),
}
"""By the action of the trail record."""


def _owners(league: League, entries: Collection[int]) -> set[int]:
    owned = league.entries.exclude(owner=None).values_list("pk", "owner")
    return {owner for entry, owner in owned if entry in entries}


def _names(stage: Stage) -> dict[str, str]:
    return {"league": _as_text(stage.league.name), "stage": _as_text(stage.title)}


def _deadline(stage: Stage) -> str:
    if stage.deadline and stage.deadline > timezone.now():
        return _("Sheets are due by %(time)s.") % {"time": show_time(stage.deadline, stage.league.time_zone)}
    return _("It has no deadline ahead, so an organiser decides when it locks.")


def _ranks(stage: Stage, player: Player) -> Iterator[str]:
    for standing in standings_of(stage).filter(place__entry__owner=player):
        row = standing.stage_row
        words = {"name": _as_text(standing.place.name), "rank": row.rank, "group": row.group}
        words["entrants"] = standings_of(stage, group=row.group).count()
        if row.disqualified:
            yield _("%(name)s was disqualified.") % words
        elif words["entrants"] == stage.entrants:
            yield _("%(name)s: rank %(rank)d of %(entrants)d.") % words
        else:
            yield _("%(name)s: rank %(rank)d of %(entrants)d in group %(group)d.") % words


def _as_text(name: str) -> str:
    """With nothing that a mail reader would decode as a MIME word."""
    return one_line(name).replace("=?", "=\u200b?")
