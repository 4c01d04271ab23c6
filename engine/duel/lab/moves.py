"""The changes that a search makes to a build's genes, compiled. `build` is one chain's working record."""

from engine.duel.kernel.jit import called, inlined
from engine.duel.kernel.layout import ATTACK, BREAKTHROUGH, CODES, NO_SKILL, Array, Record
from engine.duel.lab.genes import CELLS, CODE, LINE, SLOT, TARGET
from engine.duel.sheet import MAX_CELLS


@called
def roll(build: Record, sides: int) -> int:
    """From 0 to `sides` - 1, by Lehmer's generator, which gives the same numbers on every machine."""
    build.dice = build.dice * 48271 % 0x7FFFFFFF
    return int(build.dice * sides >> 31)


@called
def change(build: Record, slots: Array, steps: Array, choices: Array, rules: Record) -> None:
    """Make one random change. It may come to nothing, or go over the budget."""
    move = roll(build, 100) if build.count else 0
    at, other = roll(build, build.count), roll(build, build.count)
    slot = steps[at, SLOT]
    if move < 22:  # A further step: of a new skill, of one that it has, or a rest.
        new = fresh_slot(build, slots, steps, choices) if move < 10 else steps[other, SLOT]
        insert(build, steps, some_line(build, steps), new if move < 18 else NO_SKILL, 0)
    elif move < 34:
        remove(build, steps, at)
    elif move < 44:
        cells = steps[at, CELLS]
        remove(build, steps, at)
        insert(build, steps, some_line(build, steps), slot, cells)
    elif move < 50:
        for column in range(SLOT, CELLS + 1):
            steps[at, column], steps[other, column] = steps[other, column], steps[at, column]
    elif move < 56:
        new = fresh_slot(build, slots, steps, choices) if move < 52 else steps[other, SLOT]
        steps[at, SLOT], steps[at, CELLS] = new if move < 55 else NO_SKILL, 0
    elif move < 67:
        usual = 1 if slot == NO_SKILL else rules.charge[slots[slot, CODE]]
        nudged = (steps[at, CELLS] or usual) + 2 * roll(build, 2) - 1
        cells = nudged if move < 63 else roll(build, 2 * usual + 6)
        steps[at, CELLS] = 0 if cells == usual else min(cells, MAX_CELLS)
    elif move < 74:  # Give up a whole skill, or a whole line.
        column = SLOT if move < 72 else LINE
        dropped = steps[at, column]
        for index in range(build.count - 1, -1, -1):
            if steps[index, column] == dropped:
                remove(build, steps, index)
    elif move < 77:  # Join two lines.
        old, new = steps[at, LINE], steps[other, LINE]
        for index in range(build.count):
            if steps[index, LINE] == old:
                steps[index, LINE] = new
    elif move < 78:  # Write a line out twice, so that later changes can tell its laps apart.
        for index in range(build.count):
            if steps[index, LINE] == steps[at, LINE] and build.count < len(steps):
                put(steps, build.count, steps[index, LINE], steps[index, SLOT], steps[index, CELLS])
                build.count += 1
    elif slot != NO_SKILL:
        change_skill(build, slots, slot, steps[other, SLOT], choices[slot])


@inlined
def change_skill(build: Record, slots: Array, slot: int, other: int, choices: int) -> None:
    code, move = slots[slot, CODE], roll(build, 4)
    level = code & ~3 | roll(build, 3)
    if move == 0 and BREAKTHROUGH <= code < ATTACK:
        slots[slot, TARGET] = NO_SKILL if slots[slot, TARGET] == other else other
    elif move == 1 and level != code and choices >> level & 1:
        slots[slot, CODE] = level
    else:
        slots[slot, CODE] = some_code(build, choices)


@called
def some_code(build: Record, choices: int) -> int:
    while True:
        code = roll(build, CODES)
        if choices >> code & 1:
            return code


@called
def some_line(build: Record, steps: Array) -> int:
    """Mostly one that it has already."""
    if build.count and roll(build, 4):
        return int(steps[roll(build, build.count), LINE])
    return roll(build, build.lines)


@called
def fresh_slot(build: Record, slots: Array, steps: Array, choices: Array) -> int:
    """A slot that no step names, with a random skill in it; or, if all are named, any slot."""
    first = roll(build, len(slots))
    for offset in range(len(slots)):
        slot, named = (first + offset) % len(slots), False
        for index in range(build.count):
            named |= steps[index, SLOT] == slot
        if not named:
            slots[slot, CODE], slots[slot, TARGET] = some_code(build, choices[slot]), NO_SKILL
            return slot
    return first


@called
def insert(build: Record, steps: Array, line: int, slot: int, cells: int) -> None:
    if build.count < len(steps):
        at = roll(build, build.count + 1)
        for index in range(build.count, at, -1):
            put(steps, index, steps[index - 1, LINE], steps[index - 1, SLOT], steps[index - 1, CELLS])
        put(steps, at, line, slot, cells)
        build.count += 1


@called
def remove(build: Record, steps: Array, at: int) -> None:
    build.count -= 1
    for index in range(at, build.count):
        put(steps, index, steps[index + 1, LINE], steps[index + 1, SLOT], steps[index + 1, CELLS])


@inlined
def put(steps: Array, at: int, line: int, slot: int, cells: int) -> None:
    steps[at, LINE], steps[at, SLOT], steps[at, CELLS] = line, slot, cells
