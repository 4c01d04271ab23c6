"""A duel as the replay page draws it: what is in play after each turn, and how each line ran."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate, islice
from operator import attrgetter
from typing import NamedTuple

from engine.display.viewer import ReplayFrames, ReplayPage, Span, spans_of
from engine.duel.display.lesson import lesson, lessons
from engine.duel.events import Event, Held, SkillInPlay, Voided
from engine.duel.log import DuelLog, size_of, watch
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.sides import Bout, Side
from engine.duel.timetable import Cell, run_lines
from engine.duel.wording import label_title
from engine.logs import Seat, leader, plain
from engine.text.i18n import gettext as _
from engine.values import Json


class Role(StrEnum):
    """In the order shown."""

    STANCE = "stance"
    COMING = "coming"  # A stance that is up from next turn.
    TRAP = "trap"
    WAITING = "waiting"
    HELD = "held"
    MARK = "mark"


class Token(NamedTuple):
    """`copies` of one thing in play. Marks have no `skill`, and only stances have a `last_turn`."""

    role: Role
    skill: SkillInPlay | None
    copies: int = 1
    last_turn: int | None = None

    @property
    def title(self) -> str:
        return label_title(self.skill.label) if self.skill else ""

    @property
    def target(self) -> str:
        return label_title(self.skill.target) if self.skill and self.skill.target else ""


def tokens_of(side: Side, bout: Bout) -> tuple[Token, ...]:
    turn = bout.turn
    stances = [
        Token(Role.STANCE if each.first_turn <= turn else Role.COMING, each.skill, 1, each.last_turn)
        for each in side.stances
        if each.last_turn >= max(turn, each.first_turn)
    ]
    # Traps and enchantments pile up in thousands, and an id or a label is far quicker to hash than a skill.
    traps = Counter(map(id, map(attrgetter("skill"), side.traps)))
    skills = {id(skill): skill for skill in (*bout.a.skills, *bout.b.skills)}  # A trap may have been stolen.
    waiting = Counter(map(attrgetter("label"), side.waiting))
    return (
        *stances,
        *(Token(Role.TRAP, skills[key], copies) for key, copies in traps.items()),
        *(Token(Role.WAITING, each, waiting[each.label]) for each in side.skills if each.label in waiting),
        *(Token(Role.HELD, skill) for skill in side.held),
        *([Token(Role.MARK, None, len(side.marks))] if side.marks else []),
    )


MOST_LINES = 10


@dataclass(slots=True)
class Stretch:
    """Adjoining cells of one skill. `end` is `charges`, `wasted`, `fires`, `held` or `voided`."""

    skill: Skill
    first: int
    last: int
    end: str

    @property
    def title(self) -> str:
        return label_title(self.skill.label)


def fates_of(events: Sequence[Event], side: Seat) -> dict[tuple[int, str], str]:
    """The firings that did not take effect on their turn, by that turn and the skill's label."""
    fates: dict[tuple[int, str], str] = {}
    carried = set()
    for event in events:
        if not isinstance(event, (Held, Voided)) or event.side != side:
            continue
        key = turn, label = event.turn, event.skill.label
        if isinstance(event, Held):
            carried.add((turn + 1, label))
        elif key in carried:  # The mark met last turn's firing, which comes before this turn's.
            carried.remove(key)
            continue
        fates[key] = event.type
    return fates


def tracks_of(
    sheet: Sheet, rules: Rules, fates: dict[tuple[int, str], str], turns: range
) -> list[list[Stretch]]:
    """The first `MOST_LINES` lines, over `turns`."""
    tracks: list[list[Stretch]] = [[] for _line in sheet.lines[:MOST_LINES]]
    for turn, line, index, cell in run_lines(sheet, rules):
        if turn > turns[-1]:
            break
        if turn not in turns or line >= MOST_LINES:
            continue
        skill, track = sheet.skills[index], tracks[line]
        end = {Cell.CHARGES: "charges", Cell.FIRES: fates.get((turn, skill.label), "fires")}.get(
            cell, "wasted"
        )
        continues = "wasted" if end == "wasted" else "charges"
        if track and (track[-1].skill, track[-1].last, track[-1].end) == (skill, turn - 1, continues):
            track[-1].last, track[-1].end = turn, end
        else:
            track.append(Stretch(skill, turn, turn, end))
    return tracks


__all__ = ["film", "lesson", "lessons"]

_CHART_HEIGHT = 1000
MOST_TURNS = 100
MOST_EVENTS = 3000
"""On one page, each counted by `size_of`."""


def pages_of(sizes: Sequence[int]) -> list[range]:
    """`sizes` are by turn. Each page has a turn that was played, so one huge turn can overfill it."""
    starts, size = [1], 0
    for turn in range(1, len(sizes)):
        if turn - starts[-1] == MOST_TURNS or (size and size + sizes[turn] > MOST_EVENTS):
            starts.append(turn)
            size = 0
        size += sizes[turn]
    return [range(*ends) for ends in zip([0, *starts[1:]], [*starts[1:], len(sizes)], strict=True)]


def film(a: Sheet, b: Sheet, rules: Rules, seed: str | None = None) -> ReplayFrames:
    log = DuelLog(a, b, rules)
    sizes = [0] * (log.length + 1)
    for event in log.events:
        sizes[event.turn] += size_of(event)

    def page(turns: range) -> ReplayPage:
        start, stop = (bisect_left(log.events, turn, key=_turn_of) for turn in (turns.start, turns.stop))
        so_far = list(accumulate(map(size_of, log.events[start:stop])))
        shown = start + bisect_right(so_far, MOST_EVENTS)
        return ReplayPage(log.worded(start, shown), _scene(a, b, rules, log, turns), stop - shown)

    pages = pages_of(sizes)
    return ReplayFrames(log, pages, page, _title, cut_for_length=len(pages) > 1)


_turn_of = attrgetter("turn")


def _title(turn: int) -> str:
    return _("Turn %(turn)s") % {"turn": turn} if turn else _("Before the first turn")


def _scene(a: Sheet, b: Sheet, rules: Rules, log: DuelLog, turns: range) -> Json:
    # Playing up to the page again costs less than counting the piles on every turn of a long match.
    tokens = {
        bout.turn: (tokens_of(bout.a, bout), tokens_of(bout.b, bout))
        for bout in islice(watch(a, b, rules), turns.start, turns.stop)
    }
    top, sides = max(a.hp, b.hp), []
    for seat, sheet in zip(Seat, (a, b), strict=True):
        hp = [both[seat] for both in log.hp]
        tracks = tracks_of(sheet, rules, fates_of(log.events, seat), turns)
        spans = spans_of((turn, both[seat]) for turn, both in tokens.items())
        sides.append(
            {
                "seat": plain(seat),
                "name": sheet.name,
                "won": log.is_complete and leader(log.scores) is seat,
                "tracks": tracks,
                "more_lines": sheet.speed - len(tracks),
                "curve": _curve(hp, top),
                "tokens": sorted(spans, key=lambda span: list(Role).index(span.what.role)),
                **_health(hp, turns),
            }
        )
    return {"sides": sides, "top": top, "chart_height": _CHART_HEIGHT}


def _health(hp: Sequence[int], turns: range) -> Json:
    """`bar` is the percentage of HP left at each of `turns`, rounded up so that a living side has some."""
    losses = {turn: hp[turn - 1] - hp[turn] for turn in turns if turn}
    return {
        "full": hp[0],
        "hp": spans_of((turn, [hp[turn]]) for turn in turns),
        "bar": [-(-100 * max(hp[turn], 0) // hp[0]) for turn in turns],
        "hits": [Span(lost, turn, turn) for turn, lost in losses.items() if lost],
    }


def _curve(hp: Sequence[int], top: int) -> str:
    """The points of an SVG polyline: a turn across, and `_CHART_HEIGHT` from `top` HP down to none."""
    return " ".join(f"{turn},{_CHART_HEIGHT * (top - max(left, 0)) // top}" for turn, left in enumerate(hp))
