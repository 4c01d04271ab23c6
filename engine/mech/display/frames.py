"""A game's log, added up into how things stand after each round."""

from collections.abc import Container, Sequence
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
    concealed: bool = False
    down: bool = False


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


@dataclass(frozen=True, slots=True)
class Shell:
    """It fell on `place`, from 1, of the `places` in the area `to`, where any `victim` was."""

    mech: Who
    area: int
    to: int
    place: int
    places: int
    victim: Who | None


@dataclass(slots=True)
class Frame:
    """`bases` has what is left of each, by its area."""

    mechs: dict[Who, Condition]
    points: tuple[int, ...] = (0, 0)
    bases: dict[int, int] = field(default_factory=dict)
    scorer: str | None = None
    shells: list[Shell] = field(default_factory=list)
    strokes: list[MapArrow] = field(default_factory=list)


def frames_of(dealt: Json, events: Sequence[Json], flyers: Container[Who]) -> list[Frame]:
    """Indexed by round, from the start at 0. `events` are those of one game, up to its end."""
    starters = {Who.of(each["mech"]): each for each in dealt["mechs"]}
    mechs = {
        who: Condition(each["area"], tuple(each["durability"]), Posture(high=who in flyers))
        for who, each in starters.items()
    }
    bases = {event["area"]: event["durability"] for event in events if event["type"] == "base_raised"}
    frames = [Frame(mechs, bases=bases)]
    for event in events:
        while len(frames) <= event["round"]:
            frames.append(Frame(dict(frames[-1].mechs), frames[-1].points, dict(frames[-1].bases)))
        if event["type"] == "centre_scored":
            frames[-1].points, frames[-1].scorer = tuple(event["points"]), event["seat"]
        elif "mech" in event:
            _trace(frames[-1], event)
            who = Who.of(event["target" if "target" in event else "mech"])
            frames[-1].mechs[who] = _after(frames[-1].mechs[who], event, as_dealt=mechs[who])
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
    elif event["type"] == "shelled":
        victim = event["victim"] and Who.of(event["victim"])
        frame.shells.append(Shell(who, area, event["area"], event["place"], event["places"], victim))
    elif event["type"] == "stormed":
        frame.bases[area] = event["left"]


def _after(mech: Condition, event: Json, *, as_dealt: Condition) -> Condition:
    def posing(**changes: bool) -> Condition:
        return replace(mech, posture=replace(mech.posture, **changes))

    def with_section(section: int, left: int) -> Condition:
        return replace(mech, durability=(*mech.durability[: section - 1], left, *mech.durability[section:]))

    match event["type"]:
        case "moved" if event["arrived"]:
            return replace(posing(moving=True, high=as_dealt.posture.high, hidden=False), area=event["to"])
        case "moved" | "dodged":
            return posing(moving=True)
        case "activated":
            return posing(moving=False)
        case "climbed":
            return posing(high=True)
        case "hid":
            return posing(hidden=True)
        case "wrecked":
            return replace(mech, posture=Posture(wrecked=True), boost=0, jam=0)
        case "hit":
            return with_section(event["section"], event["durability"])
        case "troop_hit" | "crushed":
            return with_section(1, event["durability"])
        case "part_destroyed" if event["blown_up"]:
            return with_section(event["section"], 0)
        case "resupplied":
            return replace(mech, durability=as_dealt.durability)
        case "concealed" | "revealed":
            return posing(concealed=event["type"] == "concealed")
        case "knocked_down":
            return posing(down=True, moving=False, high=False)
        case "stood_up":
            return posing(down=False)
    return replace(mech, boost=event.get("boost", mech.boost), jam=event.get("jam", mech.jam))
