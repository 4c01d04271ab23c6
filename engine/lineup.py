"""Who plays a stage, with which sheet and in what seat. The service and the verifier both call these.

Entries are known by id.
"""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

from engine.game import AnyGame, Appearance, Game, Growth, Json, RulesT, SheetT, Tally
from engine.i18n import gettext as _
from engine.remarks import IllegalError, Remark
from engine.seeds import breakdown_seed
from engine.stages import Field, Finish, Plan, StageRow, qualify, seed_order

FIXED_SETTINGS = ("levels", "use", "between_stages", "overall")
"""A league's settings on which lineups and tables rest, so that they are fixed from the first lock on."""

# Why an entry sits a stage out.
WITHDRAWN = "withdrawn"
NOT_APPROVED = "not_approved"
DISQUALIFIED = "disqualified"
NOT_QUALIFIED = "not_qualified"
NO_SHEET = "no_sheet"
ILLEGAL_SHEET = "illegal_sheet"
INELIGIBLE = (WITHDRAWN, NOT_APPROVED, DISQUALIFIED)
"""Their places go to the next in line."""


@dataclass(frozen=True)
class Qualifiers:
    """`entries` is in seed order, with each one's group in the stage before."""

    entries: dict[int, int]
    ties: list[tuple[list[int], list[int]]]
    """Each unbroken tie across the cut, and those of it who go on as the better seeds."""


class Seat(NamedTuple):
    seed: int
    group: int
    origin: int
    shared_owner: int


def load_rules(game: Game[RulesT, SheetT], stored: Json) -> RulesT:
    """Kept, since every sheet, match page and batch asks for its stage's, and reading checks each number."""
    return cast(RulesT, _read_rules(cast(Hashable, game), json.dumps(stored)))


@lru_cache(maxsize=64)
def _read_rules(game: AnyGame, text: str) -> object:
    return game.read_rules(json.loads(text))


def rules_at_lock(game: Game[RulesT, SheetT], house_rules: Json, budgets: Iterable[int | None]) -> RulesT:
    """The league's rules with the latest budget among the stages up to this one."""
    given = [budget for budget in budgets if budget]
    return load_rules(game, house_rules | ({"budget": given[-1]} if given else {}))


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


def why_ineligible(*, withdrawn: bool, approved: bool, disqualified: bool) -> str | None:
    """One of `INELIGIBLE`, or None. A disqualification comes last, so that undoing it undoes nothing else."""
    if withdrawn:
        return WITHDRAWN
    if not approved:
        return NOT_APPROVED
    return DISQUALIFIED if disqualified else None


def why_absent(
    plan: Plan, *, ineligible: str | None, qualified: bool, cut: bool, sent: bool, has_played: bool
) -> str | None:
    """None if it plays, given a legal sheet. Like a latecomer, one that was `cut` must send one to play."""
    if ineligible:
        return ineligible
    if not qualified if plan.cuts else cut and not sent:
        return NOT_QUALIFIED
    return None if sent or has_played else NO_SHEET


def is_listed_as_absent(plan: Plan, reason: str, *, sent: bool, before: StageRow | None) -> bool:
    """False for an entry that sent no sheet, and that its row in the stage `before` already leaves out."""
    if sent:
        return True
    if reason == DISQUALIFIED and plan.cuts:
        return before is not None and not before.disqualified
    return reason != NOT_QUALIFIED


def seating(
    plan: Plan, owners: Mapping[int, Hashable], qualified: Qualifiers, listed: Iterable[int]
) -> dict[int, Seat]:
    """In seed order. `owners` has each entry that plays, with None or a key for its player."""
    seeded = seed_order(sorted(owners), qualified.entries, listed)
    counted = Counter(owners[entry] for entry in seeded)
    shared = [owner for owner, count in counted.items() if owner and count > 1]
    shared_owners = {owner: number for number, owner in enumerate(shared, start=1)}
    labels = [shared_owners.get(owners[entry], 0) for entry in seeded]
    groups = plan.groups_of(Field(len(seeded), labels)).tolist()
    return {
        entry: Seat(index + 1, groups[index], qualified.entries.get(entry, 0), labels[index])
        for index, entry in enumerate(seeded)
    }


def sheet_to_play(
    game: Game[RulesT, SheetT],
    submitted: SheetT | None,
    history: Sequence[Appearance[RulesT, SheetT]],
    rules: RulesT,
    growth: Growth,
) -> SheetT:
    """The submitted sheet, else the last one played, with automatic levels applied.

    Raises `IllegalError` if the entry must sit out.
    """
    if submitted is None and not history:
        raise IllegalError([Remark("no_sheet", _("No sheet was submitted for this stage."))])
    return game.admit(history[-1].sheet if submitted is None else submitted, history, rules, growth).sheet


def appearance(
    game: Game[RulesT, SheetT],
    sheet: Json,
    tallies: Iterable[Tally],
    *,
    disqualified: bool,
    played_under: RulesT,
    sent_under: RulesT,
    dice: Json | None,
    entry_number: int,
) -> Appearance[RulesT, SheetT]:
    """A finished stage, as the entry's later sheets are judged by it.

    Wear is that of the stage's own rules, whatever became of the entry. A sheet that earns uses keeps the
    rules that it was sent under, and so can still spend a later rise in budget.
    """
    kept = () if disqualified and not game.has_wear else tuple(tallies)
    rules = played_under if game.has_wear else sent_under
    return Appearance(game.load_sheet(sheet), rules, kept, breakdown_seed(dice), entry_number)


def entry_numbers(entries: Iterable[int]) -> dict[int, int]:
    """From the ids of all a league's entries, those that left too, so that no number ever changes."""
    return {entry: number for number, entry in enumerate(sorted(entries), start=1)}
