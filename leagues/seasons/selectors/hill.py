"""A hill: who holds it now, what each repeat did to it, and whether a sheet may challenge it."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.season.lineup import who_qualifies
from engine.text.remarks import Remark
from engine.values import Json
from leagues.errors import NotFound
from leagues.seasons.models import Entry, League, Repeat, Stage, bulk_of
from leagues.seasons.selectors.tables import finish_of


def contenders_in(stage: Stage) -> QuerySet[Entry]:
    """Those whom its lock considers: all, or in a repeat those of the one before and the challengers."""
    entries = stage.league.entries
    if (hill := stage.hill_before) is None:
        return entries.all()
    return entries.filter(pk__in=hill.places.values("entry").union(stage.sealed.values("entry")))


def defenders_of(stage: Stage) -> list[int]:
    """Return the holders who would play a repeat if it locked now, best first."""
    if (hill := stage.hill_before) is None:
        return []
    active = stage.league.entries.filter(pk__in=hill.places.values("entry")).active_ids()
    return list(who_qualifies(stage.plan, finish_of(hill), active).entries)


def copies_among(stage: Stage, sheets: Sequence[tuple[int | None, Json]]) -> dict[int, Remark]:
    """By index, those that copy another's on the hill. Each comes with its entry, unless that is new.

    They are compared only with what a lock has revealed. A holder may always keep the build that it has.
    """
    if (hill := stage.hill_before) is None:
        return {}
    game, rules, found = stage.game, stage.rules_in_force(), {}
    places = hill.places.filter(entry__in=defenders_of(stage)).order_by("seed")
    rows = places.values_list("entry", "name", "sheet")
    held = {entry: (name, game.build_of(game.load_sheet(sheet), rules)) for entry, name, sheet in rows}
    for index, (entry, sheet) in enumerate(sheets):
        build = game.build_of(game.load_sheet(sheet), rules)
        same = {holder: name for holder, (name, other) in held.items() if other == build}
        if same and entry not in same:
            message = _("This is a copy of '%(name)s', which is on the hill. Change its build.")
            found[index] = Remark(
                "copy_of_a_holder", message % {"name": next(iter(same.values()))}, ("sheet",)
            )
    return found


def repeats_of(league: League) -> QuerySet[Repeat]:
    """Those that have finished, newest first. Pass them through `told`."""
    if not league.is_a_hill:
        raise NotFound("no_hill", _("This league has no stage that repeats."))
    return league.repeats.select_related("stage").defer(*bulk_of("stage__")).order_by("-stage_id")


@dataclass(frozen=True)
class Holder:
    entry: Entry
    age: int


@dataclass(frozen=True)
class Fall:
    entry: Entry
    age: int
    by: Entry | None


@dataclass(frozen=True)
class Told:
    """A repeat with its entries in place of their ids."""

    stage: Stage
    holders: list[Holder]
    reign: int
    knockouts: list[Fall]
    repelled: list[Entry]

    @property
    def king(self) -> Entry | None:
        return self.holders[0].entry if self.holders else None


def told(league: League, repeats: Sequence[Repeat]) -> list[Told]:
    hills = [repeat.hill for repeat in repeats]
    ids = {
        entry for hill in hills for entry in (*hill.ages, *hill.repelled, *(k.entry for k in hill.knockouts))
    }
    entries = league.entries.select_related("owner").defer("story", "brought").in_bulk(ids)
    return [
        Told(
            repeat.stage,
            [Holder(entries[entry], age) for entry, age in hill.ages.items()],
            hill.reign,
            [Fall(entries[entry], age, entries.get(by)) for entry, age, by in hill.knockouts],
            [entries[entry] for entry in hill.repelled],
        )
        for repeat, hill in zip(repeats, hills, strict=True)
    ]


@dataclass(frozen=True)
class HillNow:
    """`latest` is None until it has been played. `longest` is the last repeat of the longest reign."""

    repeats: int
    latest: Told | None
    longest: Told | None
    coming: Stage | None
    challengers: int
    """The entries that have sent a sheet for the `coming` stage."""


def hill_now(league: League) -> HillNow:
    repeats, coming = repeats_of(league), None if league.cancelled_at else league.next_to_lock
    found = told(league, [*repeats[:1], *repeats.order_by("-reign", "stage_id")[:1]])
    latest, longest = found or (None, None)
    waiting = (
        league.entries.taking_room().filter(pk__in=coming.sealed.values("entry")).count() if coming else 0
    )
    return HillNow(
        latest.stage.number - league.first_repeat.number + 1 if latest else 0,
        latest,
        longest,
        coming,
        waiting,
    )
