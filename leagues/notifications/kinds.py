"""The kinds of letter: which trail record brings each, who gets it, and what it says.

A letter is plain text, with nothing that its reader's pages do not show, and never a sheet.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.values import Json
from leagues.matches.corrections import MOST_NAMES, correction_of
from leagues.matches.selectors.fixtures import Fixtures
from leagues.names import one_line
from leagues.players.models import Player
from leagues.seasons.models import League, Staff, Stage, Submission
from leagues.seasons.selectors.doubts import warned_players, warnings_for
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.hill import told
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
    stage = get_stage(league, details["stage"])
    return set() if league.lock_on_challenge and stage.hill_before else _owners(league, may_play(stage))


def _opened(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    if (stage.state, stage.matchday) != (Stage.State.OPEN, details.get("matchday", 1)):
        return None
    subject = _("%(league)s: %(stage)s is open") % _names(stage, stage.matchday)
    lines = [_deadline(stage), *_opponents(stage, reader)]
    return News(subject, lines, _("Check or change your sheet:"), reverse("my-leagues"))


def _opponents(stage: Stage, player: Player) -> Iterator[str]:
    for entry in stage.league.entries.active().filter(owner=player).order_by("pk") if stage.is_locked else ():
        coming = Fixtures(stage, matchday=stage.matchday, entry=entry.pk)[:MOST_NAMES]
        if names := [_as_text(each.opponent_of(entry.pk).name) for each in coming]:
            yield _("%(name)s meets %(opponents)s.") % {
                "name": _as_text(entry.name),
                "opponents": listed(names),
            }


def _who_played(league: League, details: Json) -> set[int]:
    """A hill that plays every challenge at once tells only its challengers, and those who fell off."""
    stage = get_stage(league, details["stage"])
    if league.lock_on_challenge and stage.hill_before:
        fallen = {
            knockout.entry for each in league.repeats.filter(stage=stage) for knockout in each.hill.knockouts
        }
        return _owners(
            league, fallen | set(stage.places.filter(carried_over=False).values_list("entry", flat=True))
        )
    return _owners(league, set(stage.standings.values_list("place__entry", flat=True)))


def _finished(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    if stage.last_played != details.get("matchday", 1):  # It was voided, or the table has moved on.
        return None
    return News(
        _("%(league)s: %(stage)s has finished")
        % _names(stage, None if stage.finished_at else stage.last_played),
        [*_ranks(stage, reader), *_falls(stage, reader)],
        _("See the standings and the replays:"),
        reverse("stage", args=[league.slug, stage.number]),
    )


def _falls(stage: Stage, player: Player) -> Iterator[str]:
    for repeat in told(stage.league, list(stage.league.repeats.filter(stage=stage))):
        for entry in (*(fall.entry for fall in repeat.knockouts), *repeat.repelled):
            if entry.owner_id == player.pk:
                yield _("%(name)s is off the hill. Send it a sheet to challenge again.") % {
                    "name": _as_text(entry.name)
                }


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


def _everyone(league: League, details: Json) -> set[int]:
    return _owners(league, set(league.entries.taking_room().values_list("pk", flat=True))) | _who_ever_played(
        league, details
    )


def _voided(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    lines = [
        _("Reason given: %(reason)s") % {"reason": _as_text(details["reason"])},
        _("Its results and uses no longer count. The sheets that played are public; you may send another."),
    ]
    subject = _("%(league)s: the lock of %(stage)s was voided") % _names(stage, details.get("matchday"))
    return News(subject, lines, _("Check or change your sheet:"), reverse("my-leagues"))


def _who_sent_sheets(league: League, details: Json) -> set[int]:
    sent = Submission.objects.filter(stage__league=league, stage__number=details["stage"])
    return _owners(league, set(sent.values_list("entry", flat=True))) if details["sheets"] else set()


def _removed(league: League, details: Json, reader: Player) -> News:
    if details["stage"] <= league.stages.count():
        line = _(
            "The sheet that you sent for it passes to the next stage, and stays sealed until that locks."
        )
    else:
        line = _("The sheet that you sent for it stays sealed. It plays only if another stage is added.")
    names = {"league": _as_text(league.name), "stage": _as_text(details["name"])}
    return News(
        _("%(league)s: %(stage)s was removed") % names, [line], _("See your entries:"), reverse("my-leagues")
    )


def farewell(league_name: str) -> News:
    """No record brings this one, since the league's trail is gone with it."""
    return News(
        _("%(league)s was deleted") % {"league": _as_text(league_name)},
        [_("An organiser deleted the league before anything was played. Your sheet was never revealed.")],
        _("You can save it to your library here:"),
        reverse("my-leagues"),
    )


def _organisers(league: League, details: Json) -> set[int]:
    return set(league.staff.filter(role=Staff.Role.ORGANISER).values_list("player", flat=True))


def _held(league: League, details: Json, reader: Player) -> News | None:
    stage = get_stage(league, details["stage"])
    if not stage.hold or reader.pk not in _organisers(league, details):
        return None
    return News(
        _("%(league)s: %(stage)s is waiting for you") % _names(stage, stage.matchday),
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
        _("%(league)s: a sheet must be mended for %(stage)s") % _names(stage, stage.matchday),
        [*(_as_text(warning.remark.message) for warning in warnings), _deadline(stage)],
        _("Check or change your sheet:"),
        warnings[0].path,
    )


KINDS = {
    "stage.rechecked": Kind(_who_must_mend, _to_mend),
    "stage.opened": Kind(_who_can_play, _opened),
    "stage.finished": Kind(_who_played, _finished),
    "matchday.finished": Kind(_who_played, _finished),
    "stage.voided": Kind(_everyone, _voided),
    "stage.removed": Kind(_who_sent_sheets, _removed),
    "stage.corrected": Kind(_who_ever_played, _corrected),
    "stage.held": Kind(_organisers, _held),
    "webhook.turned_off": Kind(_organisers, _turned_off),
}
"""By the action of the trail record."""


def _owners(league: League, entries: Collection[int]) -> set[int]:
    owned = league.entries.exclude(owner=None).values_list("pk", "owner")
    return {owner for entry, owner in owned if entry in entries}


def _names(stage: Stage, matchday: int | None = None) -> dict[str, str]:
    title = stage.title_of(matchday) if matchday else stage.title
    return {"league": _as_text(stage.league.name), "stage": _as_text(title)}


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
        elif stage.plan.has_divisions:
            yield _("%(name)s: rank %(rank)d of %(entrants)d in division %(group)d.") % words
        else:
            yield _("%(name)s: rank %(rank)d of %(entrants)d in group %(group)d.") % words


def _as_text(name: str) -> str:
    """With nothing that a mail reader would decode as a MIME word."""
    return one_line(name).replace("=?", "=\u200b?")
