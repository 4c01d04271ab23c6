"""Timetables, compiled: when each skill fires, for playing matches and for tallying them."""

from engine.duel.kernel.forecasts import forecast_turns
from engine.duel.kernel.jit import called, inlined
from engine.duel.kernel.layout import (
    ALWAYS_EMPTY,
    ATTACK,
    BREAKTHROUGH,
    DEFENCES,
    FIRST_TARGETED,
    NEVER,
    NO_SKILL,
    UNTARGETED,
    Array,
    Record,
)


@called
def run_lines(sheet: Array, skills: Array, lines: Array, fired: Array, rules: Record) -> int:
    """List one packed sheet's firings in `fired`, in order of play, and return how many there are."""
    skill_count, line_count = sheet[1], sheet[2]
    for index in range(skill_count):
        skill = skills[index]
        skill.code = sheet[3 + 2 * index]
        skill.needs, skill.cooldown = rules.charge[skill.code], rules.cooldown[skill.code]
        skill.charge = skill.ready_on = 0
    position = 3 + 2 * skill_count
    for index in range(line_count):
        line = lines[index]
        line.first = line.step = position + 1
        line.end = position = line.first + 2 * sheet[position]
        line.cells_left = 0

    total = 0
    for turn in range(1, rules.turn_limit + 1):
        for index in range(line_count):
            line = lines[index]
            if line.cells_left == 0:
                next_step(line, sheet, skills)
            line.cells_left -= 1
            if line.skill == NO_SKILL or turn < skills[line.skill].ready_on:
                continue
            skill = skills[line.skill]
            skill.charge += 1
            skill.ready_on = turn + 1
            if skill.charge == skill.needs:
                skill.charge = 0
                skill.ready_on += skill.cooldown
                fired[total].turn, fired[total].skill = turn, line.skill
                total += 1
    return total


@inlined
def next_step(line: Record, sheet: Array, skills: Array) -> None:
    line.skill, line.cells_left = sheet[line.step], sheet[line.step + 1]
    if line.cells_left == 0:
        line.cells_left = 1 if line.skill == NO_SKILL else skills[line.skill].needs
    line.step = line.first if line.step + 2 == line.end else line.step + 2


def build_timetables(
    rules_: Array,
    words: Array,
    starts: Array,
    skills: Array,
    lines: Array,
    fired: Array,
    waiting: Array,
    entrants: Array,
    forecasts: Array,
    firings: Array,
) -> int:
    """Fill `entrants`, `forecasts` and `firings` for the sheets at `starts`, and return the firings used."""
    rules, end = rules_[0], 0
    for index in range(len(starts)):
        sheet, entrant = words[starts[index] :], entrants[index]
        total = run_lines(sheet, skills, lines, fired, rules)
        entrant.hp, entrant.first_firing, entrant.piles = sheet[0], end, assign_piles(sheet, skills)
        own = firings[end : end + total + 1]
        list_by_phase(fired, skills, own)
        forecast_turns(own, waiting[: entrant.piles], forecasts[index], rules)
        end += total + 1
    return end


@inlined
def assign_piles(sheet: Array, skills: Array) -> int:
    """Give each skill the pile that it adds to or, for an attack, takes. Returns the number of piles."""
    piles = FIRST_TARGETED
    for index in range(sheet[1]):
        code = skills[index].code
        skills[index].pile = (
            DEFENCES if code < BREAKTHROUGH else UNTARGETED if code < ATTACK else ALWAYS_EMPTY
        )
    for index in range(sheet[1]):
        target = sheet[4 + 2 * index]
        if target != NO_SKILL:
            if skills[target].pile == ALWAYS_EMPTY:
                skills[target].pile = piles
                piles += 1
            skills[index].pile = skills[target].pile
    return piles


@inlined
def list_by_phase(fired: Array, skills: Array, firings: Array) -> None:
    """Sort each turn's firings by phase, keeping line order, and end the list with one that never comes."""
    for index in range(len(firings) - 1):
        turn, skill = fired[index].turn, skills[fired[index].skill]
        place = index
        while place and firings[place - 1].turn == turn and firings[place - 1].code >> 4 > skill.code >> 4:
            firings[place] = firings[place - 1]
            place -= 1
        firings[place].turn, firings[place].code, firings[place].pile = turn, skill.code, skill.pile
    firings[-1].turn = NEVER


def count_firings(
    rules_: Array,
    words: Array,
    starts: Array,
    skills: Array,
    lines: Array,
    fired: Array,
    pairs: Array,
    lengths: Array,
    reached: Array,
    tallies: Array,
) -> None:
    """Add each skill's firings and matches to its row of `tallies`. That and `reached` start as zeros."""
    rules, first_row = rules_[0], 0
    for row in range(len(pairs)):
        reached[pairs[row, 0], lengths[row]] += 1
        reached[pairs[row, 1], lengths[row]] += 1
    for index in range(len(starts)):
        for turn in range(rules.turn_limit - 1, 0, -1):
            reached[index, turn] += reached[index, turn + 1]
        sheet = words[starts[index] :]
        for number in range(run_lines(sheet, skills, lines, fired, rules)):
            row, matches = first_row + fired[number].skill, reached[index, fired[number].turn]
            tallies[row, 0] += matches
            tallies[row, 1] = max(tallies[row, 1], matches)
        first_row += sheet[1]
