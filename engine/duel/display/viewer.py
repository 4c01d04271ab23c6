"""A duel as the replay page draws it."""

from collections.abc import Sequence

from engine.display.viewer import Film, Span, spans_of
from engine.duel.display.frames import Frame, Role, frame_of
from engine.duel.display.lesson import lesson
from engine.duel.display.tracks import fates_of, tracks_of
from engine.duel.replaying import replay
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout
from engine.i18n import gettext as _
from engine.values import Json

__all__ = ["film", "lesson"]

_CHART_HEIGHT = 1000


def film(a: Sheet, b: Sheet, rules: Rules, seed: str | None = None) -> Film:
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

    return Film(played, scene, _title)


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
