"""A duel as the replay page draws it: what is in play after each turn, and how each line ran."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from engine.display.viewer import ReplayFrames, Span, spans_of
from engine.duel.display.lesson import lesson
from engine.duel.events import SkillInPlay
from engine.duel.matches import replay
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.sides import Bout, Side
from engine.duel.timetable import Cell, run_lines
from engine.duel.wording import label_title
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


@dataclass(frozen=True, slots=True)
class Frame:
    hp: int
    tokens: tuple[Token, ...]


def frame_of(side: Side, turn: int) -> Frame:
    stances = [
        Token(Role.STANCE if each.first_turn <= turn else Role.COMING, each.skill, 1, each.last_turn)
        for each in side.stances
        if each.last_turn >= max(turn, each.first_turn)
    ]
    traps = Counter(trap.skill for trap in side.traps)
    # Enchantments can pile up in tens of thousands, and a label is far quicker to hash than a skill.
    waiting = Counter(map(attrgetter("label"), side.waiting))
    tokens = (
        *stances,
        *(Token(Role.TRAP, skill, copies) for skill, copies in traps.items()),
        *(Token(Role.WAITING, each, waiting[each.label]) for each in side.skills if each.label in waiting),
        *(Token(Role.HELD, skill) for skill in side.held),
        *([Token(Role.MARK, None, len(side.marks))] if side.marks else []),
    )
    return Frame(side.hp, tokens)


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


def fates_of(events: Sequence[Json], side: str) -> dict[tuple[int, str], str]:
    """The firings that did not take effect on their turn, by that turn and the skill's label."""
    fates: dict[tuple[int, str], str] = {}
    carried = set()
    for event in events:
        if event["type"] not in ("held", "voided") or event["side"] != side:
            continue
        key = turn, label = event["turn"], event["skill"]["label"]
        if event["type"] == "held":
            carried.add((turn + 1, label))
        elif key in carried:  # The mark met last turn's firing, which comes before this turn's.
            carried.remove(key)
            continue
        fates[key] = event["type"]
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


__all__ = ["film", "lesson"]

_CHART_HEIGHT = 1000


def film(a: Sheet, b: Sheet, rules: Rules, seed: str | None = None) -> ReplayFrames:
    frames: tuple[list[Frame], list[Frame]] = [], []

    def watch(bout: Bout) -> None:
        for side in (bout.a, bout.b):
            frames[side.seat].append(frame_of(side, bout.turn))

    played = replay(a, b, rules, watch)

    def scene(turns: range) -> Json:
        top = max(a.hp, b.hp)
        sides = []
        for seat, sheet, own in zip("ab", (a, b), frames, strict=True):
            tracks = tracks_of(sheet, rules, fates_of(played.events, seat), turns)
            sides.append(
                {
                    "seat": seat,
                    "name": sheet.name,
                    "won": played.events[-1]["winner"] == seat,
                    "tracks": tracks,
                    "more_lines": sheet.speed - len(tracks),
                    "curve": _curve(own, top),
                    **_condition(own, turns),
                }
            )
        return {"sides": sides, "top": top, "chart_height": _CHART_HEIGHT}

    return ReplayFrames(played, scene, _title)


def _title(turn: int) -> str:
    return _("Turn %(turn)s") % {"turn": turn} if turn else _("Before the first turn")


def _condition(frames: Sequence[Frame], turns: range) -> Json:
    """`bar` is the percentage of HP left at each of `turns`, rounded up so that a living side has some."""
    full = frames[0].hp
    tokens = spans_of((turn, frames[turn].tokens) for turn in turns)
    losses = {turn: frames[turn - 1].hp - frames[turn].hp for turn in turns if turn}
    return {
        "full": full,
        "hp": spans_of((turn, [frames[turn].hp]) for turn in turns),
        "bar": [-(-100 * max(frames[turn].hp, 0) // full) for turn in turns],
        "hits": [Span(lost, turn, turn) for turn, lost in losses.items() if lost],
        "tokens": sorted(tokens, key=lambda span: list(Role).index(span.what.role)),
    }


def _curve(frames: Sequence[Frame], top: int) -> str:
    """The points of an SVG polyline: a turn across, and `_CHART_HEIGHT` from `top` HP down to none."""
    return " ".join(
        f"{turn},{_CHART_HEIGHT * (top - max(frame.hp, 0)) // top}" for turn, frame in enumerate(frames)
    )
