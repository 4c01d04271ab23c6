"""What each kind of event says.

It is plain text, with nothing that its reader's pages do not show, and never a sheet. Each function takes the
league, the event's details and its reader, and is called as the event is read or mailed.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.values import Json
from leagues.matches.corrections import MOST_NAMES, correction_of
from leagues.matches.selectors.fixtures import Fixtures
from leagues.names import one_line
from leagues.notifications.audiences import levels_to_take, organisers
from leagues.players.models import Player
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.doubts import warnings_for
from leagues.seasons.selectors.hill import told
from leagues.seasons.selectors.leagues import get_stage, trail_of
from leagues.seasons.selectors.lineups import players_of
from leagues.seasons.selectors.season import history_of
from leagues.seasons.selectors.tables import standings_of
from leagues.seasons.times import show_time
from leagues.webhooks.selectors import turned_off


@dataclass(frozen=True)
class News:
    """It ends with `prompt`, and a link to `path` on the site."""

    subject: str
    lines: list[str]
    prompt: str
    path: str
    is_mailed: bool = True
    """Not if it has stopped being news, or if another letter says it."""


def _past(subject: str, stage: Stage, *lines: str) -> News:
    path = reverse("stage", args=[stage.league.slug, stage.number])
    return News(subject, list(lines), _("See the stage:"), path, is_mailed=False)


def gone(league: League) -> News:
    subject = _("%(league)s: news of a stage that has since been removed") % {"league": _as_text(league.name)}
    return News(subject, [], _("See your entries:"), reverse("my-leagues"), is_mailed=False)


def _is_open(stage: Stage, details: Json) -> bool:
    return (stage.state, stage.matchday) == (Stage.State.OPEN, details.get("matchday", 1))


def _opened(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    names = _names(stage, details.get("matchday"))
    if not _is_open(stage, details):
        return _past(_("%(league)s: %(stage)s opened") % names, stage)
    return _to_decide(_("%(league)s: %(stage)s is open") % names, stage, reader)


def _near(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    subject = _("%(league)s: the deadline of %(stage)s is near") % _names(stage, details.get("matchday"))
    unsent = league.entries.active().filter(owner=reader).exclude(pk__in=stage.sealed.values("entry"))
    return (
        _to_decide(subject, stage, reader) if _is_open(stage, details) and unsent else _past(subject, stage)
    )


def _to_decide(subject: str, stage: Stage, reader: Player) -> News:
    lines = [_deadline(stage), *_opponents(stage, reader)]
    for entry in stage.league.entries.active().filter(owner=reader).order_by("pk"):
        lines += [_level(entry, *each) for each in levels_to_take(stage.league, history_of(entry))]
    return News(subject, lines, _("Check or change your sheet:"), reverse("my-leagues"))


def _level(entry: Entry, label: str, level: int) -> str:
    words = {"name": _as_text(entry.name), "label": _as_text(entry.league.masks.label(entry.pk, label))}
    return _("%(name)s has unlocked Lv%(level)d of %(label)s.") % (words | {"level": level})


def _unlocked(league: League, details: Json, reader: Player) -> News:
    """The letter that opens the next matchday says it too."""
    entries = league.entries.in_bulk({entry for entry, _label, _level in details["levels"]})
    lines = [_level(entries[entry], label, level) for entry, label, level in details["levels"]]
    subject = _("%(league)s: a level is unlocked") % {"league": _as_text(league.name)}
    return News(subject, lines, _("Check or change your sheet:"), reverse("my-leagues"), is_mailed=False)


def _opponents(stage: Stage, player: Player) -> Iterator[str]:
    for entry in stage.league.entries.active().filter(owner=player).order_by("pk") if stage.is_locked else ():
        coming = Fixtures(stage, matchday=stage.matchday, entry=entry.pk)[:MOST_NAMES]
        if names := [_as_text(each.opponent_of(entry.pk).name) for each in coming]:
            yield _("%(name)s meets %(opponents)s.") % {
                "name": _as_text(entry.name),
                "opponents": listed(names),
            }


def _finished(league: League, details: Json, reader: Player) -> News:
    stage, matchday = get_stage(league, details["stage"]), details.get("matchday", 1)
    is_the_end = stage.finished_at and matchday == stage.last_played
    subject = _("%(league)s: %(stage)s has finished") % _names(stage, None if is_the_end else matchday)
    results = list(_results(stage, matchday, reader)) if stage.has_matchdays and stage.is_locked else []
    if stage.last_played != matchday:  # It was voided, or the table has moved on.
        return _past(subject, stage, *results)
    return News(
        subject,
        [*results, *_ranks(stage, reader), *_falls(stage, reader)],
        _("See the standings and the replays:"),
        reverse("stage", args=[league.slug, stage.number]),
    )


def _results(stage: Stage, matchday: int, player: Player) -> Iterator[str]:
    for entry in stage.league.entries.filter(owner=player).order_by("pk"):
        fixtures = Fixtures(stage, matchday=matchday, entry=entry.pk)[:MOST_NAMES]
        if not fixtures and players_of(stage, matchday).filter(entry=entry).exists():
            yield _("%(name)s had no opponent this time.") % {"name": _as_text(entry.name)}
        for each in fixtures:
            names = {"name": _as_text(entry.name), "opponent": _as_text(each.opponent_of(entry.pk).name)}
            if not each.match:
                continue
            if each.match.winner is None:
                yield _("%(name)s against %(opponent)s had no winner.") % names
            elif each.match.winner.entry_id == entry.pk:
                yield _("%(name)s beat %(opponent)s.") % names
            else:
                yield _("%(name)s lost to %(opponent)s.") % names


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


def _ruled(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    corrections = trail_of(league).filter(action="stage.corrected", details__stage=stage.number)
    return News(
        _("%(league)s: a ruling in %(stage)s touches you") % _names(stage),
        [_("Reason given: %(reason)s") % {"reason": _as_text(details["reason"])}, *_ranks(stage, reader)],
        _("See the standings and the replays:"),
        reverse("stage", args=[league.slug, stage.number]),
        is_mailed=not corrections.filter(details__ruled_in=stage.number, details__ruling=details["number"]),
    )


def _approved(league: League, details: Json, reader: Player) -> News:
    entry = league.entries.get(pk=details["entry"])
    names = {"league": _as_text(league.name), "name": _as_text(entry.name)}
    path, is_so = reverse("my-entry", args=[league.slug, entry.pk]), entry.status == Entry.Status.APPROVED
    return News(_("%(league)s: %(name)s is approved") % names, [], _("See your entries:"), path, is_so)


def _voided(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    lines = [
        _("Reason given: %(reason)s") % {"reason": _as_text(details["reason"])},
        _("Its results and uses no longer count. The sheets that played are public; you may send another."),
    ]
    subject = _("%(league)s: the lock of %(stage)s was voided") % _names(stage, details.get("matchday"))
    return News(subject, lines, _("Check or change your sheet:"), reverse("my-leagues"))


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


def _held(league: League, details: Json, reader: Player) -> News:
    """Only those who can end it are mailed."""
    stage = get_stage(league, details["stage"])
    is_held = stage.hold and _is_open(stage, details)
    if not is_held or reader.pk not in organisers(league, details):
        subject = _("%(league)s: %(stage)s did not lock at its deadline") % _names(
            stage, details.get("matchday")
        )
        return _past(subject, stage, *([stage.get_hold_display()] if is_held else []))
    return News(
        _("%(league)s: %(stage)s is waiting for you") % _names(stage, stage.matchday),
        [stage.get_hold_display()],
        _("Move the deadline, or lock the stage:"),
        reverse("console", args=[league.slug]),
    )


def _turned_off(league: League, details: Json, reader: Player) -> News:
    still_off = (
        turned_off([league]).filter(pk=details["webhook"]) if reader.pk in organisers(league, details) else ()
    )
    names = {"league": _as_text(league.name), "number": details["webhook"]}
    return News(
        _("%(league)s: webhook %(number)s was turned off") % names,
        [webhook.get_turned_off_for_display() for webhook in still_off],
        _("See to it here:"),
        reverse("webhook", args=[league.slug, details["webhook"]]),
        is_mailed=bool(still_off),
    )


def _to_mend(league: League, details: Json, reader: Player) -> News:
    stage = get_stage(league, details["stage"])
    subject = _("%(league)s: a sheet must be mended for %(stage)s") % _names(stage, stage.matchday)
    warnings = [warning for warning in warnings_for(reader, league) if warning.stage == stage]
    if not warnings:
        return _past(_("%(league)s: a sheet had to be mended for %(stage)s") % _names(stage), stage)
    lines = [*(_as_text(warning.remark.message) for warning in warnings), _deadline(stage)]
    return News(subject, lines, _("Check or change your sheet:"), warnings[0].path)


WORDS: dict[str, Callable[[League, Json, Player], News]] = {
    "stage.opened": _opened,
    "deadline.near": _near,
    "stage.finished": _finished,
    "matchday.finished": _finished,
    "level.unlocked": _unlocked,
    "sheet.illegal": _to_mend,
    "ruling.made": _ruled,
    "stage.corrected": _corrected,
    "entry.approved": _approved,
    "stage.held": _held,
    "stage.voided": _voided,
    "stage.removed": _removed,
    "webhook.turned_off": _turned_off,
}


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
