"""A side's lines as they ran in one match: each stretch of charging, and what became of its firing."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.duel.rules import Rules
from engine.duel.sheet import Sheet, Skill
from engine.duel.timetable import Cell, run_lines
from engine.duel.wording import label_title
from engine.values import Json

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
