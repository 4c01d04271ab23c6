"""A stage's settings, and what follows from them and the field alone."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.formats import brackets, swiss
from engine.formats.dealing import deal
from engine.formats.names import MatchName, fixture_name, table_name
from engine.formats.round_robin import snake
from engine.formats.seeding import draw, width_for
from engine.formats.spreading import spread
from engine.stages.field import Field
from engine.standings import DEFAULT_CRITERIA, DEFAULT_POINTS
from engine.text.i18n import gettext as _
from engine.text.i18n import ngettext
from engine.text.remarks import InputError, Remark
from engine.values import Integers

LARGEST_FIELD = 10_000
LARGEST_GROUP = 2_000
LARGEST_SWISS = 1_000
MOST_ROUNDS = LARGEST_GROUP

# How a stage is seeded, ranked and cut. A locked stage keeps its method for ever, so a change is a new one.
FIRST_METHOD = 1
NEWEST_METHOD = 2


class Format(StrEnum):
    ROUND_ROBIN = "round_robin"
    SINGLE_ELIMINATION = "single_elimination"
    DOUBLE_ELIMINATION = "double_elimination"
    SWISS = "swiss"

    @property
    def label(self) -> str:
        """In the current language."""
        match self:
            case Format.ROUND_ROBIN:
                return _("Round robin")
            case Format.SINGLE_ELIMINATION:
                return _("Single elimination")
            case Format.DOUBLE_ELIMINATION:
                return _("Double elimination")
            case Format.SWISS:
                return _("Swiss")

    @property
    def is_knockout(self) -> bool:
        return self in (Format.SINGLE_ELIMINATION, Format.DOUBLE_ELIMINATION)


class Grouping(StrEnum):
    SNAKE = "snake"
    DIVISIONS = "divisions"


@dataclass(frozen=True, slots=True)
class Plan:
    """Make one with `read_plan`, which checks the settings and knows each format's defaults."""

    format: Format = Format.ROUND_ROBIN
    groups: int = 1
    grouping: Grouping | None = None
    promote: int | None = None
    third_place: bool = False
    final_reset: bool = False
    rounds: int | None = None
    rounds_per_matchday: int | None = None
    take: int | None = None
    take_per_group: int | None = None
    repeat: bool = False
    points: tuple[float, ...] = DEFAULT_POINTS
    criteria: tuple[str, ...] = DEFAULT_CRITERIA
    method: int = NEWEST_METHOD
    """Not a setting: it is the newest until the stage locks."""

    @property
    def cuts(self) -> bool:
        """Whether only the best of the stage before play here, and so no latecomer or challenger does."""
        return not self.repeat and (self.take is not None or self.take_per_group is not None)

    @property
    def has_divisions(self) -> bool:
        return self.grouping is Grouping.DIVISIONS

    def group_title(self, group: int) -> str:
        """In the current language."""
        return (_("Division %(group)s") if self.has_divisions else _("Group %(group)s")) % {"group": group}

    @property
    def takes_latecomers(self) -> bool:
        """Whether an entry may join between matchdays. Other formats draw every fixture at the first lock."""
        return self.format is Format.SWISS and not self.cuts

    @property
    def smallest_field(self) -> int:
        return 2 * self.groups

    @property
    def largest_field(self) -> int:
        if self.format is Format.ROUND_ROBIN:
            return min(LARGEST_GROUP * self.groups, LARGEST_FIELD)
        return LARGEST_SWISS if self.format is Format.SWISS else LARGEST_FIELD

    def holds(self, largest_group: int) -> int:
        """`largest_field`, in a game whose groups hold only so many."""
        if self.format is Format.ROUND_ROBIN:
            return min(largest_group * self.groups, self.largest_field)
        return self.largest_field

    def check_field(self, size: int) -> None:
        """Raises `InputError` if `size` entrants are too few. Too many are refused on entry, never here."""
        if size >= self.smallest_field:
            return
        if self.groups > 1:
            message = _(
                "%(groups)d groups need at least %(least)d entrants, and this stage has %(size)d. "
                "Wait for more, or use fewer groups."
            )
        elif self.cuts:
            message = _(
                "This stage needs at least %(least)d entrants, and %(size)d can come. "
                "Let it take everyone from the stage before."
            )
        else:
            message = _("This stage needs at least %(least)d entrants, and has %(size)d. Wait for more.")
        message %= {"groups": self.groups, "least": self.smallest_field, "size": size}
        raise InputError([Remark("field_too_small", message)])

    def total(self, size: int) -> int:
        """The most matches that `size` entrants can play. Only a reset or a walkover makes it fewer."""
        if size < 2:
            return 0
        match self.format:
            case Format.ROUND_ROBIN:
                each, larger = divmod(size, self.groups)
                return self.groups * (each * (each - 1) // 2) + larger * each
            case Format.SINGLE_ELIMINATION:
                return size - 1 + (self.third_place and size >= 4)
            case Format.DOUBLE_ELIMINATION:
                return 2 * size - 2 + self.final_reset
            case Format.SWISS:
                return self.swiss_rounds(size) * (size // 2)

    def most_rounds(self, size: int) -> int:
        """Only a reset that is not needed makes it fewer."""
        if size < 2:
            return 0
        match self.format:
            case Format.ROUND_ROBIN:
                return swiss.most_rounds(-(-size // self.groups))
            case Format.SINGLE_ELIMINATION:
                return (size - 1).bit_length()
            case Format.DOUBLE_ELIMINATION:
                return 2 * (size - 1).bit_length() + self.final_reset
            case Format.SWISS:
                return self.swiss_rounds(size)

    def matchdays(self, size: int) -> int:
        """The most that `size` entrants at the first lock can have."""
        return self.matchday_of(max(1, self.most_rounds(size)))

    def matchday_of(self, round: int) -> int:
        return (round - 1) // self._rounds_in_a_matchday + 1

    def rounds_of(self, matchday: int) -> range:
        """The last matchday's may run past the stage's last round."""
        each = self._rounds_in_a_matchday
        return range((matchday - 1) * each + 1, matchday * each + 1)

    @property
    def _rounds_in_a_matchday(self) -> int:
        return self.rounds_per_matchday or MOST_ROUNDS

    def swiss_rounds(self, size: int) -> int:
        return min(self.rounds or swiss.usual_rounds(size), swiss.most_rounds(size))

    def notices(self, size: int) -> list[Remark]:
        """The settings that a field of `size` cannot honour in full."""
        if size < 2:
            return []
        if self.rounds and self.rounds > (rounds := self.swiss_rounds(size)):
            message = ngettext(
                "%(size)d entrants can play only %(rounds)d round without a rematch, not %(asked)d.",
                "%(size)d entrants can play only %(rounds)d rounds without a rematch, not %(asked)d.",
                rounds,
            ) % {"size": size, "rounds": rounds, "asked": self.rounds}
            return [Remark("fewer_rounds", message, ("rounds",))]
        if self.third_place and size < 4:
            message = _("With fewer than 4 entrants there is no match for third place.")
            return [Remark("no_third_place", message, ("third_place",))]
        return []

    def group_sizes(self, size: int) -> list[int]:
        """From group 1 on, whoever is in them."""
        sizes = np.bincount(snake(size, self.groups))[1:].tolist()
        return sorted(sizes, reverse=True) if self.has_divisions else list(sizes)

    def groups_of(self, field: Field) -> Integers:
        """Each entrant's group, from 1."""
        if self.has_divisions:
            sizes = self.group_sizes(field.size)
            return np.repeat(np.arange(1, len(sizes) + 1, dtype=np.int32), sizes)
        if self.method == FIRST_METHOD or self.groups == 1:
            return snake(field.size, self.groups)
        return np.array(deal(tuple(field.owners.tolist()), self.groups), dtype=np.int32)

    def members_of(self, field: Field) -> dict[int, Integers]:
        """Each group's entrants, in seed order."""
        homes, groups = self.groups_of(field), min(self.groups, field.size)
        return {group: np.flatnonzero(homes == group) for group in range(1, groups + 1)}

    def lines_of(self, field: Field) -> list[int]:
        """The entrant on each line of a knockout's first round, or `NOBODY`."""
        if self.method == FIRST_METHOD:
            return draw(field.size, field.origins)
        return list(spread(tuple(field.origins.tolist()), tuple(field.owners.tolist())))

    def bracket(self, size: int) -> brackets.Bracket:
        """A knockout's shape."""
        if self.format is Format.DOUBLE_ELIMINATION:
            return brackets.double_elimination(width_for(size), self.final_reset)
        return brackets.single_elimination(width_for(size), self.third_place)

    def match_name(self, size: int, group: int, round: int, slot: int) -> MatchName:
        if self.format.is_knockout:
            bracket = self.bracket(size)
            return fixture_name(bracket, bracket.fixtures[round, slot])
        return table_name(group if self.groups > 1 else None, round, slot, is_division=self.has_divisions)
