"""Whom each trail record concerns, and who has something to decide before a deadline.

An audience takes the league and the record's details. It returns players' ids, or for each some details that
are theirs alone.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from engine.games import get_game
from engine.season.state import History
from engine.values import BetweenStages, Json, Levels
from leagues.players.models import Player
from leagues.seasons.models import League, Staff, Stage, Submission
from leagues.seasons.selectors.doubts import warned_players, warnings_for
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.selectors.season import histories

Audience = Callable[[League, Json], Collection[int]]


def _owners(league: League, entries: Collection[int]) -> set[int]:
    owned = league.entries.exclude(owner=None).values_list("pk", "owner")
    return {owner for entry, owner in owned if entry in entries}


def organisers(league: League, details: Json) -> set[int]:
    return set(league.staff.filter(role=Staff.Role.ORGANISER).values_list("player", flat=True))


def _who_can_play(league: League, details: Json) -> set[int]:
    stage = get_stage(league, details["stage"])
    return set() if league.lock_on_challenge and stage.hill_before else _owners(league, may_play(stage))


def _who_waits(league: League, details: Json) -> set[int]:
    return organisers(league, details) | _who_can_play(league, details)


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
    if "matchday" in details and stage.plan.format.is_knockout and not stage.finished_at:
        still_in = stage.places.filter(matchday__gte=details["matchday"])
        return _owners(league, set(still_in.values_list("entry", flat=True)))
    return _owners(league, set(stage.standings.values_list("place__entry", flat=True)))


def _who_ever_played(league: League, details: Json) -> set[int]:
    """Those whom a replay has left out, too."""
    return _owners(league, set(get_stage(league, details["stage"]).places.values_list("entry", flat=True)))


def _everyone(league: League, details: Json) -> set[int]:
    staying = set(league.entries.taking_room().values_list("pk", flat=True))
    return _owners(league, staying) | _who_ever_played(league, details)


def _who_sent_sheets(league: League, details: Json) -> set[int]:
    sent = Submission.objects.filter(stage__league=league, stage__number=details["stage"])
    return _owners(league, set(sent.values_list("entry", flat=True))) if details["sheets"] else set()


def _who_must_mend(league: League, details: Json) -> set[int]:
    return _must_mend(get_stage(league, details["stage"]))


def _must_mend(stage: Stage) -> set[int]:
    in_doubt = Player.objects.filter(pk__in=warned_players(stage))
    return {each.pk for each in in_doubt if any(w.stage == stage for w in warnings_for(each, stage.league))}


def _its_owner(league: League, details: Json) -> set[int]:
    return _owners(league, [details["entry"]])


def _who_is_ruled_on(league: League, details: Json) -> set[int]:
    """Those whom it names, or the ruling that it undoes does. One that names nobody touches everyone."""
    terms = details["details"]
    if undone := terms.get("undoes"):
        terms = get_stage(league, details["stage"]).rulings.get(number=undone).details
    named = [*terms.get("entries", ()), *filter(None, [terms.get("entry")])]
    return _owners(league, named) if named else _who_ever_played(league, details)


def _levels(league: League, history: History) -> dict[str, int]:
    usage = get_game(league.game).usage(history[-1].sheet, history, league.growth)
    return {each.label: each.unlocked_level for each in usage}


def _who_unlocked(league: League, details: Json) -> dict[int, Json]:
    """Nobody, if play has moved on since the record, or if no lock is left at which to use a level."""
    stage, matchday = get_stage(league, details["stage"]), details.get("matchday", 1)
    latest = [each for each in league.recent_stages if each.last_played][-1:]
    is_news = latest == [stage] and stage.last_played == matchday
    if (
        not is_news
        or not (coming := league.next_to_lock)
        or league.levels == Levels.OFF
        or stage.game.has_wear
    ):
        return {}
    counted = {"places__stage": stage, "places__use_counts__matchday": matchday}
    played = league.entries.filter(pk__in=league.entries.taking_room().filter(**counted)).exclude(owner=None)
    past, found, going_on = histories(league, played), dict[int, Json](), may_play(coming)
    for entry, owner in played.order_by("pk").values_list("pk", "owner"):
        if (history := past[entry]) and (entry in going_on or coming != stage):
            before = _levels(league, [*history[:-1], replace(history[-1], tallies=())])
            new = [[entry, *each] for each in _levels(league, history).items() if each[1] > before[each[0]]]
            if new:
                found.setdefault(owner, {"levels": []})["levels"] += new
    return found


AUDIENCES: dict[str, dict[str, Audience]] = {
    "stage.opened": {"stage.opened": _who_can_play},
    "stage.finished": {"stage.finished": _who_played, "level.unlocked": _who_unlocked},
    "matchday.finished": {"matchday.finished": _who_played, "level.unlocked": _who_unlocked},
    "stage.rechecked": {"sheet.illegal": _who_must_mend},
    "ruling.made": {"ruling.made": _who_is_ruled_on},
    "stage.corrected": {"stage.corrected": _who_ever_played},
    "entry.approved": {"entry.approved": _its_owner},
    "stage.held": {"stage.held": _who_waits},
    "stage.voided": {"stage.voided": _everyone},
    "stage.removed": {"stage.removed": _who_sent_sheets},
    "webhook.turned_off": {"webhook.turned_off": organisers},
}
"""By a record's action, the kinds of event that it brings."""


def levels_to_take(league: League, history: History) -> Iterator[tuple[str, int]]:
    """Each label whose owner could now raise it, and how far."""
    game = get_game(league.game)
    if history and league.levels == Levels.CHOSEN and not game.has_wear:
        played = {skill["label"]: skill["level"] for skill in game.write_sheet(history[-1].sheet)["skills"]}
        yield from (
            (label, level) for label, level in _levels(league, history).items() if level > played[label]
        )


def undecided(stage: Stage) -> set[int]:
    """Owners who have sent no sheet for its next lock, and have a reason to.

    That is a sheet that would sit out, a level to take, or a build that the league lets them change. A hill's
    holders may always change theirs, so that alone is no reason.
    """
    league = stage.league
    silent = league.entries.active().exclude(owner=None).exclude(pk__in=stage.sealed.values("entry"))
    past, playing, warned = histories(league, silent), may_play(stage), _must_mend(stage)
    may_change = league.between_stages != BetweenStages.LEVELS or stage.game.has_wear or stage.house_rules
    return {
        owner
        for entry, owner in silent.values_list("pk", "owner")
        if entry in playing
        and (
            owner in warned
            or (may_change and not stage.plan.repeat)
            or any(levels_to_take(league, past[entry]))
        )
    }
