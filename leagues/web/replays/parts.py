"""Cutting a long log into parts that a browser can hold. An ordinary match is one part."""

from collections.abc import Sequence

from engine.values import Json, Replay

MOST_TURNS = 100
MOST_EVENTS = 3000


def events_by_turn(replay: Replay) -> list[list[Json]]:
    """Indexed by turn, from turn 0, which is the start."""
    turns: list[list[Json]] = [[] for _turn in range(replay.length + 1)]
    for event in replay.events:
        turns[event["turn"]].append(event)
    return turns


def parts_of(turns: Sequence[Sequence[Json]]) -> list[range]:
    """Each has at least one turn that was played, so one huge turn can take it past `MOST_EVENTS`."""
    starts, events = [1], 0
    for turn in range(1, len(turns)):
        if turn - starts[-1] == MOST_TURNS or (events and events + len(turns[turn]) > MOST_EVENTS):
            starts.append(turn)
            events = 0
        events += len(turns[turn])
    return [range(*ends) for ends in zip([0, *starts[1:]], [*starts[1:], len(turns)], strict=True)]
