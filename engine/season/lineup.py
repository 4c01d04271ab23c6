"""Locking a matchday: who plays, with which sheet and in what seat."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.digests import digest
from engine.game import Game
from engine.games import get_game
from engine.season.state import (
    DISQUALIFIED,
    ILLEGAL_SHEET,
    NO_SHEET,
    NOT_QUALIFIED,
    WITHDRAWN,
    Place,
    Season,
    Seat,
    Stage,
)
from engine.stages import Field, Finish, Plan, freeze_plan, qualify, seed_order
from engine.stages.divisions import ladder
from engine.stages.hill import holders
from engine.stages.plan import NEWEST_METHOD
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, InputError, Remark
from engine.values import Appearance, Growth, Json, RulesT, SheetT

Unseal = Callable[[int], Any]
"""Returns the sheet that an entry sent for the matchday. If it raises `InputError`, that sheet sits out."""


@dataclass(frozen=True)
class Qualifiers:
    """`entries` is in seed order, with each one's group in the stage before."""

    entries: dict[int, int]
    ties: list[tuple[list[int], list[int]]]
    """Each unbroken tie across the cut, and those of it who go on as the better seeds."""


def lock(
    season: Season, stage: Stage, unseal: Unseal, *, version: int | None = None, method: int = NEWEST_METHOD
) -> None:
    """Draw up the open matchday's lineup. The season must have all its `contenders`.

    A stage's first lock also freezes its rules, under that rules `version`, and its plan.
    """
    day, before, is_first = stage.today, season.before(stage), stage.matchday == 1
    table, qualified = before.table if before else {}, Qualifiers({}, [])
    if is_first:
        game = get_game(season.settings["game"], version)
        frozen = (
            game.write_rules(season.rules_of(stage, game)),
            freeze_plan(replace(stage.plan, method=method)),
        )
        stage.chosen_plan = stage.settings["plan_settings"]
        stage.rules, stage.settings["plan_settings"] = frozen
        stage.versions.append(game.version)
        qualified = who_qualifies(stage.plan, before.finish, season.active) if before else qualified

    cuts = stage.plan.cuts
    found = prospects(season, stage, contenders(season, stage), qualified.entries, unseal)
    for entry, prospect in found.items():
        if isinstance(prospect, Place):
            stage.places.setdefault(entry, []).append(prospect)
            continue
        # One that sent nothing is not listed if it was known to be out.
        if is_first:
            was_out = entry not in table or table[entry].disqualified
            is_old_news = prospect == NOT_QUALIFIED or (prospect == DISQUALIFIED and cuts and was_out)
        else:
            is_old_news = entry not in stage.seats or stage.table[entry].reached is not None
        has_sent = entry in day.sent and prospect != WITHDRAWN  # A deleted account's sheet is erased.
        is_expected = season.entries[entry].holds_name and (has_sent or not is_old_news)
        (day.absences if is_expected else day.unexpected)[entry] = prospect
    stage.state = "playing"
    if is_first:
        stage.seats = seating(season, stage, stage.places, qualified.entries)
        stage.origins_at_lock = {entry: seat.origin for entry, seat in stage.seats.items()}
        stage.latecomers = stage.seats.keys() - table.keys()
    else:
        # One that a bracket has put out forfeits nothing, since a ruling may yet bring it back.
        away = [e for e, why in (day.absences | day.unexpected).items() if why != NOT_QUALIFIED]
        playing = [e for e, places in stage.places.items() if places[-1].matchday == stage.matchday]
        take_attendance(season, stage, away, playing)


def contenders(season: Season, stage: Stage) -> Iterable[int]:
    """Return those whom a lock considers. A repeat passes over all who have long since fallen off."""
    hill = season.hill_before(stage)
    return hill.table.keys() | stage.today.sent.keys() if hill else season.entries


def changes_the_hill(season: Season, hill: Stage, stage: Stage) -> bool:
    """Whether a repeat that has just locked is more than the holders of the `hill` before it, as they were.

    A new name is no change, nor are the levels or breakdowns that come by themselves.
    """
    game, rules, appearance = season.game_of(stage), season.rules_of(stage), season.appearances()

    def differs(entry: int, place: Place) -> bool:
        last = appearance(entry, hill, hill.places[entry][-1])
        try:
            carried = game.write_sheet(sheet_to_play(game, None, [last], rules, season.growth))
        except InputError:  # A ruling has taken a level from it.
            return True
        return place.sheet | {"name": carried["name"]} != carried

    return (
        (stage.rules, stage.plan, stage.versions[-1]) != (hill.rules, hill.plan, hill.versions[-1])
        or stage.seats.keys() != set(holders(hill.finish))
        or any(differs(entry, place) for entry, place in stage.lineup(1).items() if not place.carried_over)
    )


def take_attendance(season: Season, stage: Stage, away: Iterable[int], playing: Iterable[int]) -> None:
    """Note the rounds that entrants miss in a matchday after the first, and seat whoever joins."""
    rounds = stage.plan.rounds_of(stage.matchday)
    runs = {run[0]: run for run in stage.missed if run[2] == rounds.start - 1}
    for entrant in sorted(stage.seats[entry].seed - 1 for entry in away if entry in stage.seats):
        if entrant in runs:
            runs[entrant][2] = rounds[-1]
        else:
            stage.missed.append([entrant, rounds[0], rounds[-1]])
    for entry in sorted(set(playing) - stage.seats.keys()):
        stage.missed.append([len(stage.seats), 1, rounds.start - 1])
        stage.seats[entry] = Seat(len(stage.seats) + 1, 1, 0, 0)
    mark_shared_owners(season, stage)


def prospects(
    season: Season, stage: Stage, entries: Iterable[int], qualified: Container[int], unseal: Unseal
) -> dict[int, Place | str]:
    """Return the place that each of those would have at a lock, or why it would sit out, in order of entry.

    `qualified` matters only at a stage's first lock. After that, the stage must have its table.
    """
    game, rules, growth, plan = season.game_of(stage), season.rules_of(stage), season.growth, stage.plan
    sent, appearance, hill = stage.today.sent, season.appearances(), season.hill_before(stage)
    earlier = [] if hill else season.earlier(stage)
    cut = left_behind([each.plan for each in earlier], ((s.number, e) for s in earlier for e in s.seats))

    def has_qualified(key: int) -> bool:
        if key in stage.table:
            return not stage.table[key].is_out
        if stage.matchday > 1 and not plan.takes_latecomers:
            return False
        if hill:
            return key in qualified or key in sent
        # Like a latecomer, one that an earlier stage cut must send a sheet to play.
        return key in qualified if plan.cuts else key not in cut or key in sent

    def prospect(key: int) -> Place | str:
        entry = season.entries[key]
        if why := entry.ineligible or (DISQUALIFIED if key in stage.disqualified else None):
            return why
        if not has_qualified(key):
            return NOT_QUALIFIED
        last = season.last_place(key)
        if key in sent:
            origin = sent[key], stage.number
        elif last:
            origin = last[1].receipt, last[1].sent_for
        else:
            return NO_SHEET
        history = [appearance(key, *last)] if last else season.brought_by(key)
        try:
            sheet = sheet_to_play(game, unseal(key) if key in sent else None, history, rules, growth)
        except InputError:
            return ILLEGAL_SHEET
        written, earned = game.write_sheet(sheet), game.earned(sheet, history)
        return Place(entry.name, *origin, written, key not in sent, stage.matchday, earned)

    return {key: prospect(key) for key in sorted(entries)}


def sheet_to_play(
    game: Game[RulesT, SheetT],
    submitted: SheetT | None,
    history: Sequence[Appearance[RulesT, SheetT]],
    rules: RulesT,
    growth: Growth,
) -> SheetT:
    """Return the submitted sheet, else the last one played, with automatic levels applied.

    Raises `IllegalError` if the entry must sit out.
    """
    if submitted is None and not history:
        raise IllegalError([Remark("no_sheet", _("No sheet was submitted for this stage."))])
    return game.admit(history[-1].sheet if submitted is None else submitted, history, rules, growth).sheet


def seating(season: Season, stage: Stage, playing: Iterable[int], origins: dict[int, int]) -> dict[int, Seat]:
    """Return the seats in seed order. `origins` has those who came through, in their finishing order."""
    entries = sorted(playing)
    # A lineup that a ruling leaves as it was locked keeps its divisions too.
    ahead = [] if origins is stage.origins_at_lock else _seeded_by_the_past(season, stage, set(entries))
    seeded = seed_order(entries, [*ahead, *origins], stage.settings["seeds"])
    labels = _shared_owners(season, stage, seeded)
    groups = stage.plan.groups_of(Field(len(seeded), labels)).tolist()
    return {
        entry: Seat(index + 1, groups[index], origins.get(entry, 0), labels[index])
        for index, entry in enumerate(seeded)
    }


def _seeded_by_the_past(season: Season, stage: Stage, playing: set[int]) -> list[int]:
    """Return those whom earlier divisions, or the series' last season, put in order."""
    if divided := season.divisions_before(stage):
        return ladder(divided.finish, playing)
    divisions = season.carried_in.get("divisions", []) if stage.plan.has_divisions else []
    return [*divisions, *(season.carried_in.get("seeds", []) if stage.number == 1 else [])]


def _shared_owners(season: Season, stage: Stage, seeded: Iterable[int]) -> list[int]:
    owners = [season.entries[entry].owner_in(stage.number) for entry in seeded]
    shared = (owner for owner, count in Counter(owners).items() if count > 1)
    numbers = {owner: number for number, owner in enumerate(shared, start=1)}
    return [numbers.get(owner, 0) for owner in owners]


def mark_shared_owners(season: Season, stage: Stage) -> None:
    """For a field that has grown or shrunk. Owners stay as they were at the stage's first lock."""
    for entry, label in zip(stage.seats, _shared_owners(season, stage, stage.seats), strict=True):
        stage.seats[entry] = stage.seats[entry]._replace(shared_owner=label)


def lineup_record(stage: Stage) -> list[Json]:
    """Return the last lineup as the trail holds it."""
    return [{"entry": e, "receipt": place.receipt} for e, place in stage.lineup(stage.last_locked).items()]


def lock_record(stage: Stage) -> Json:
    """Return the details of a `stage.locked` record, but for its dice."""
    return {
        **stage.which(),
        "rules": digest(stage.rules),
        "rules_version": stage.versions[-1],
        "method": stage.plan.method,
        "lineup": lineup_record(stage),
        "absent": [{"entry": entry, "reason": why} for entry, why in stage.today.absences.items()],
    }


def who_qualifies(plan: Plan, before: Finish[int], eligible: Container[int]) -> Qualifiers:
    """Which of the `eligible` come to the stage of `plan` from the one `before`."""
    entry = {row.entrant: entry_id for entry_id, row in before.table.items()}
    if plan.repeat and not before.plan.repeat:  # Everyone plays a hill's first stage.
        plan = replace(plan, take=None, take_per_group=None)
    found = qualify(plan, before, {i for i in entry if entry[i] in eligible})
    return Qualifiers(
        {entry[i]: origin for i, origin in zip(found.entrants, found.origins, strict=True)},
        [([entry[i] for i in tie.entrants], [entry[i] for i in tie.through]) for tie in found.ties],
    )


def moved_up(due: Qualifiers, through: Qualifiers) -> dict[int, int]:
    """For each entry that is `through` only because another is ineligible, the one whose place it takes.

    `due` are those who would qualify if all were eligible. A place goes to a group-mate if one moves up.
    """
    left: defaultdict[int, deque[int]] = defaultdict(deque)
    for entry, origin in due.entries.items():
        if entry not in through.entries:
            left[origin].append(entry)
    risen = {entry: origin for entry, origin in through.entries.items() if entry not in due.entries}
    found = {entry: left[origin].popleft() for entry, origin in risen.items() if left[origin]}
    passed_on = set(found.values())
    vacant = (entry for entry in due.entries if entry not in through.entries and entry not in passed_on)
    return found | dict(zip([entry for entry in risen if entry not in found], vacant, strict=False))


def left_behind(plans: Sequence[Plan], appearances: Iterable[tuple[int, int]]) -> set[int]:
    """Entries that the latest `take` among the earlier stages' `plans` cut, and that have not played since.

    `appearances` are pairs of a stage's number and an entry in its lineup. They are read only if needed.
    """
    takes = [number for number, plan in enumerate(plans, start=1) if plan.cuts]
    if not takes:
        return set()
    latest: dict[int, int] = {}
    for number, entry in appearances:
        latest[entry] = max(number, latest.get(entry, 0))
    return {entry for entry, number in latest.items() if number < takes[-1]}
