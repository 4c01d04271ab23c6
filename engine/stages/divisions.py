"""Divisions: who goes up and down after a stage, and the seed order that this gives the next."""

from collections import Counter
from collections.abc import Container, Hashable, Iterator
from enum import StrEnum
from itertools import groupby
from typing import TypeVar

from engine.stages.placing import Finish
from engine.text.i18n import gettext as _

KeyT = TypeVar("KeyT", bound=Hashable)


class Zone(StrEnum):
    PROMOTION = "promotion"
    RELEGATION = "relegation"

    @property
    def label(self) -> str:
        """In the current language."""
        return _("Promotion") if self is Zone.PROMOTION else _("Relegation")


def zones(finish: Finish[KeyT]) -> dict[KeyT, Zone]:
    """Those whom the table as it stands would move, if all played on."""
    return {
        entry: zone
        for up, _staying, down in _moves(finish, finish.table)
        for zone, entries in ((Zone.PROMOTION, up), (Zone.RELEGATION, down))
        for entry in entries
    }


def ladder(finish: Finish[KeyT], playing: Container[KeyT]) -> list[KeyT]:
    """Those of the table who are `playing`, in the order in which they fill the next divisions."""
    order: list[KeyT] = []
    falling: list[KeyT] = []
    for up, staying, down in _moves(finish, playing):
        order += [*up, *falling, *staying]
        falling = down
    return order


def _moves(
    finish: Finish[KeyT], playing: Container[KeyT]
) -> Iterator[tuple[list[KeyT], list[KeyT], list[KeyT]]]:
    """For each division from the top: who goes up, who stays, and who goes down.

    A leaver's promotion passes to the next in line. Its relegation passes to nobody.
    """
    table, sizes = finish.table, Counter(row.group for row in finish.table.values())
    # A middle division sends both ways.
    halves = [sizes[middle] // 2 for middle in range(2, finish.plan.groups)]
    places = min([finish.plan.promote or 0, *halves])
    in_order = sorted(table, key=lambda entry: (table[entry].group, table[entry].position))
    for division, members in groupby(in_order, key=lambda entry: table[entry].group):
        entries = list(members)
        present = [entry for entry in entries if entry in playing]
        up = [entry for entry in present if not table[entry].disqualified][: places * (division > 1)]
        low = set(entries[::-1][: places * (division < finish.plan.groups)])
        rising = set(up)
        rest = [entry for entry in present if entry not in rising]
        yield up, [entry for entry in rest if entry not in low], [entry for entry in rest if entry in low]
