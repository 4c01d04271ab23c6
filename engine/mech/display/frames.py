"""A game's log, added up into how things stand after each round."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.values import Json


class Who(NamedTuple):
    seat: str
    place: int

    @classmethod
    def of(cls, mech: Json) -> "Who":
        return cls(mech["seat"], mech["index"])


@dataclass(frozen=True, slots=True)
class Posture:
    moving: bool = False
    high: bool = False
    hidden: bool = False
    wrecked: bool = False


@dataclass(frozen=True, slots=True)
class Condition:
    """A wreck keeps the `area` where it fell."""

    area: int
    durability: tuple[int, ...]
    posture: Posture = Posture()
    boost: int = 0
    jam: int = 0


@dataclass(frozen=True, slots=True)
class MapArrow:
    """A `step`, `hit` or `miss`, between the areas as they were at that moment."""

    kind: str
    mech: Who
    area: int
    target: Who
    to: int


@dataclass(slots=True)
class Frame:
    mechs: dict[Who, Condition]
    points: tuple[int, ...] = (0, 0)
    scorer: str | None = None
    strokes: list[MapArrow] = field(default_factory=list)


def frames_of(dealt: Json, events: Iterable[Json], flyers: Container[Who]) -> list[Frame]:
    """Indexed by round, from the start at 0. `events` are those of one game, up to its end."""
    starters = {Who.of(each["mech"]): each for each in dealt["mechs"]}
    mechs = {
        who: Condition(each["area"], tuple(each["durability"]), Posture(high=who in flyers))
        for who, each in starters.items()
    }
    frames = [Frame(mechs)]
    for event in events:
        while len(frames) <= event["round"]:
            frames.append(Frame(dict(frames[-1].mechs), frames[-1].points))
        if event["type"] == "centre_scored":
            frames[-1].points, frames[-1].scorer = tuple(event["points"]), event["seat"]
        elif "mech" in event:
            _trace(frames[-1], event)
            who = Who.of(event["target" if "target" in event else "mech"])
            frames[-1].mechs[who] = _after(frames[-1].mechs[who], event, flies=who in flyers)
    return frames


def _trace(frame: Frame, event: Json) -> None:
    who = Who.of(event["mech"])
    area = frame.mechs[who].area
    if event["type"] == "moved" and event["arrived"]:
        frame.strokes.append(MapArrow("step", who, area, who, event["to"]))
    elif event["type"] == "attacked":
        target = Who.of(event["target"])
        kind = "hit" if event["hits"] else "miss"
        frame.strokes.append(MapArrow(kind, who, area, target, frame.mechs[target].area))


def _after(mech: Condition, event: Json, *, flies: bool) -> Condition:
    match event["type"]:
        case "moved" if event["arrived"]:
            return replace(mech, area=event["to"], posture=Posture(moving=True, high=flies))
        case "moved" | "dodged":
            return replace(mech, posture=replace(mech.posture, moving=True))
        case "activated":
            return replace(mech, posture=replace(mech.posture, moving=False))
        case "climbed":
            return replace(mech, posture=replace(mech.posture, high=True))
        case "hid":
            return replace(mech, posture=replace(mech.posture, hidden=True))
        case "wrecked":
            return replace(mech, posture=Posture(wrecked=True), boost=0, jam=0)
        case "hit":
            durability = list(mech.durability)
            durability[event["section"] - 1] = event["durability"]
            return replace(mech, durability=tuple(durability))
    return replace(mech, boost=event.get("boost", mech.boost), jam=event.get("jam", mech.jam))
