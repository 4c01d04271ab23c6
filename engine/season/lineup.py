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
    Place,
    Season,
    Seat,
    Stage,
    rules_at_lock,
)
from engine.stages import Field, Finish, Plan, freeze_plan, qualify, seed_order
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
    """Freeze the rules and the plan, and draw up the lineup. The season must have all its entries."""
    game, day, before = get_game(season.settings["game"], version), stage.matchday, season.before(stage)
    budgets = [each.settings["budget"] for each in season.stages[: stage.number]]
    day.rules = game.write_rules(rules_at_lock(game, season.settings["rules"], budgets))
    stage.settings["plan_settings"] = freeze_plan(replace(stage.plan, method=method))
    stage.state, stage.versions = "playing", [game.version]

    plan, table = stage.plan, before.table if before else {}
    qualified = who_qualifies(plan, before.finish, season.active) if before else Qualifiers({}, [])
    for entry, prospect in prospects(season, stage, qualified.entries, unseal).items():
        if isinstance(prospect, Place):
            day.places[entry] = prospect
            continue
        # One that sent nothing is not listed if the table before already leaves it out.
        was_out = entry not in table or table[entry].disqualified
        is_old_news = prospect == NOT_QUALIFIED or (prospect == DISQUALIFIED and plan.cuts and was_out)
        is_expected = season.entries[entry].holds_name and (entry in day.sent or not is_old_news)
        (day.absences if is_expected else day.unexpected)[entry] = prospect
    stage.seats = seating(season, stage, day.places, qualified.entries)
    stage.origins_at_lock = {entry: seat.origin for entry, seat in stage.seats.items()}
    stage.latecomers = stage.seats.keys() - table.keys()


def prospects(
    season: Season, stage: Stage, qualified: Container[int], unseal: Unseal
) -> dict[int, Place | str]:
    """Return the place that each entry would have at a lock, or why it would sit out, in order of entry."""
    game, rules, growth = season.game_of(stage), season.rules_of(stage), season.growth
    sent, cuts, histories = stage.matchday.sent, stage.plan.cuts, season.histories()
    earlier = season.stages[: stage.number - 1]
    cut = left_behind([each.plan for each in earlier], ((s.number, e) for s in earlier for e in s.seats))
    last = {entry: place for each in earlier for entry, place in each.matchday.places.items()}

    def prospect(key: int) -> Place | str:
        entry, history = season.entries[key], histories[key]
        if entry.ineligible:
            return entry.ineligible
        # Like a latecomer, one that an earlier stage cut must send a sheet to play.
        if key not in qualified if cuts else key in cut and key not in sent:
            return NOT_QUALIFIED
        if key not in sent and not history:
            return NO_SHEET
        try:
            sheet = sheet_to_play(game, unseal(key) if key in sent else None, history, rules, growth)
        except InputError:
            return ILLEGAL_SHEET
        origin = (sent[key], stage.number) if key in sent else (last[key].receipt, last[key].sent_for)
        return Place(entry.name, *origin, game.write_sheet(sheet))

    return {key: prospect(key) for key in sorted(season.entries)}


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
    seeded = seed_order(sorted(playing), origins, stage.settings["seeds"])
    owners = [season.entries[entry].owner_in(stage.number) for entry in seeded]
    shared = (owner for owner, count in Counter(owners).items() if count > 1)
    numbers = {owner: number for number, owner in enumerate(shared, start=1)}
    labels = [numbers.get(owner, 0) for owner in owners]
    groups = stage.plan.groups_of(Field(len(seeded), labels)).tolist()
    return {
        entry: Seat(index + 1, groups[index], origins.get(entry, 0), labels[index])
        for index, entry in enumerate(seeded)
    }


def lineup_record(stage: Stage) -> list[Json]:
    """Return the lineup as the trail holds it."""
    return [{"entry": entry, "receipt": stage.matchday.places[entry].receipt} for entry in stage.seats]


def lock_record(stage: Stage) -> Json:
    """Return the details of a `stage.locked` record, but for its dice."""
    return {
        "stage": stage.number,
        "rules": digest(stage.matchday.rules),
        "rules_version": stage.versions[0],
        "method": stage.plan.method,
        "lineup": lineup_record(stage),
        "absent": [{"entry": entry, "reason": why} for entry, why in stage.matchday.absences.items()],
    }


def who_qualifies(plan: Plan, before: Finish[int], eligible: Container[int]) -> Qualifiers:
    """Which of the `eligible` come to the stage of `plan` from the one `before`."""
    entry = {row.entrant: entry_id for entry_id, row in before.table.items()}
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
