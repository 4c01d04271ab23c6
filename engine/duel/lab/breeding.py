"""The search's one compiled entry point: for each chain, a changed copy of its build, packed to play."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.duel.kernel.compiled import array_type, compile_entry
from engine.duel.kernel.jit import called
from engine.duel.kernel.layout import ATTACK, BREAKTHROUGH, NO_SKILL, RULES, Array, Record
from engine.duel.lab.genes import BOUNDS, CELLS, CHAIN, CODE, LINE, PLACE, SLOT, STEP_COUNT, TARGET
from engine.duel.lab.moves import change, roll

_TRIES = 20


def compile_breed(cache: Path | None) -> Any:
    genes, records = array_type(np.int32, 3), map(array_type, (RULES, BOUNDS, np.int64, CHAIN))
    return compile_entry(breed, (*records, genes, genes, array_type(np.int32, 2)), cache)


def breed(
    rules_: Array,
    bounds_: Array,
    choices: Array,
    chains: Array,
    parents: Array,
    children: Array,
    words: Array,
) -> None:
    """Fill a row of `children` and of `words` for each chain. One whose `changes` is 0 copies its parent."""
    rules, bounds, first_step = rules_[0], bounds_[0], 1 + len(choices)
    for index in range(len(chains)):
        build, parent, child = chains[index], parents[index], children[index]
        slots, steps = child[1:first_step], child[first_step:]
        for tries_left in range(_TRIES, -1, -1):
            build.count, build.lines = parent[0, STEP_COUNT], bounds.lines
            for row in range(first_step + build.count):
                for column in range(3):
                    child[row, column] = parent[row, column]
            if tries_left and build.changes:  # The last try changes nothing, and so is always legal.
                for _change in range(build.changes):
                    change(build, slots, steps, choices, rules)
                while roll(build, 5) < 2:
                    change(build, slots, steps, choices, rules)
            child[0, STEP_COUNT] = build.count
            legal = pack(build, slots, steps, bounds, words[index])
            if legal and (build.digest != build.parent_digest or not build.changes):
                break


@called
def pack(build: Record, slots: Array, steps: Array, bounds: Record, words: Array) -> bool:
    """As `pack_sheets` would, and say whether it is within the budget. Sets the build's two hashes."""
    for slot in range(len(slots)):
        slots[slot, PLACE] = NO_SKILL
    skills = build.picks = 0
    for index in range(build.count):
        slot = steps[index, SLOT]
        if slot != NO_SKILL and slots[slot, PLACE] == NO_SKILL:
            slots[slot, PLACE] = skills
            skills += 1
    for slot in range(len(slots)):
        code, target, place = slots[slot, CODE], slots[slot, TARGET], slots[slot, PLACE]
        if place != NO_SKILL:
            aimed = target != NO_SKILL and BREAKTHROUGH <= code < ATTACK <= slots[target, CODE]
            words[3 + 2 * place], words[4 + 2 * place] = code, slots[target, PLACE] if aimed else NO_SKILL
            build.picks += (code + 11) ** 7 % 1_000_003

    lines, end = 0, 3 + 2 * skills
    for line in range(bounds.lines):
        head, names_a_skill = end, False
        end += 1
        for index in range(build.count):
            if steps[index, LINE] == line:
                slot = steps[index, SLOT]
                words[end] = NO_SKILL if slot == NO_SKILL else slots[slot, PLACE]
                words[end + 1] = steps[index, CELLS]
                names_a_skill |= slot != NO_SKILL
                end += 2
        words[head] = (end - head) // 2
        lines += names_a_skill
        end = end if names_a_skill else head

    spare = bounds.budget - skills - lines
    words[0], words[1], words[2] = bounds.fixed_hp or spare * bounds.hp_per_point, skills, lines
    build.digest = 0
    for index in range(end):
        build.digest = (build.digest * 1_000_003 + words[index]) & 0xFFFFFFFFFF
    return bool(spare > 0)
