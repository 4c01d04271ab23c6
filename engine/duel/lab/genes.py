"""Builds as rows of integers, which compiled code can change and pack without making a `Sheet`.

A build's genes are a header, then a slot for each skill that it could have, then its steps in order. It buys
just the slots and lines that its steps name, and the points left over are HP, so it cannot hold a skill or a
line that it does not use.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.duel.kernel.layout import ATTACK, BREAKTHROUGH, NO_SKILL, Array
from engine.duel.kernel.packing import SKILL_CODES
from engine.duel.rules import Rules
from engine.duel.sheet import MAX_STEPS, Sheet, Skill, Step
from engine.duel.skills import LEVELS, Kind
from engine.lab_tools import Holding

STEP_COUNT = 0  # The header's column.
CODE, TARGET, PLACE = range(3)  # A slot's. PLACE is its index among the skills bought, or NO_SKILL.
LINE, SLOT, CELLS = range(3)  # A step's. SLOT is NO_SKILL for a rest, and CELLS is 0 for the default.

BOUNDS = np.dtype([(name, "i8") for name in ("budget", "hp_per_point", "fixed_hp", "lines")])
# A chain's working record. `digest` is a hash of its latest child, and `picks` one of just its skills.
CHAIN = np.dtype(
    [(name, "i8") for name in ("dice", "changes", "count", "lines", "picks", "digest", "parent_digest")]
)

_SKILLS = {code: (kind, level) for kind, codes in SKILL_CODES.items() for level, code in codes.items()}


@dataclass(frozen=True)
class SearchSpace:
    """The builds that a search may try."""

    rules: Rules
    max_level: int = 1
    holding: Holding[Sheet] | None = None

    def choices(self) -> Array:
        """For each slot, a bit for each code that it may take."""
        if self.holding:
            return np.array([_bits(s.kind, self._levels(s)) for s in self.holding.sheet.skills], np.int64)
        anything = sum(_bits(kind, LEVELS[: self.max_level]) for kind in self.rules.allowed)
        return np.full(max(0, self.rules.budget - 2) if anything else 0, anything, np.int64)

    def _levels(self, held: Skill) -> Sequence[int]:
        """Those at which a held skill may play, lowest first."""
        assert self.holding
        unlocked = LEVELS[: max(1, self.holding.unlocked.get(held.label, held.level))]
        return unlocked[-1:] if self.holding.automatic else unlocked

    def allows_levels(self, draft: Sheet) -> bool:
        """False if a plainer form of a build has a level that its league would raise again."""
        if not self.holding:
            return True
        pairs = zip(draft.skills, self.holding.sheet.skills, strict=True)
        return all(skill.level in self._levels(held) for skill, held in pairs)

    def bounds(self) -> Array:
        rules, held = self.rules, self.holding and self.holding.sheet
        hp, lines = (held.hp, held.speed) if held else (0, (rules.budget - 1) // 2)
        return np.array([(rules.budget, rules.hp_per_point, hp, lines)], BOUNDS)

    def blank(self) -> Array:
        """The genes of a build with no steps."""
        choices = self.choices().tolist()
        held = sum(map(len, self.holding.sheet.lines)) if self.holding else 0
        steps = min(MAX_STEPS, max(held, 16 + 2 * len(choices)))
        genes = np.zeros((1 + len(choices) + steps, 3), np.int32)
        for slot, bits in enumerate(choices):
            genes[1 + slot] = bits.bit_length() - 1, NO_SKILL, NO_SKILL
        return genes

    def present(self) -> Sheet:
        """The build to improve on: the held one, within its unlocked levels, or else one that is all HP."""
        if not self.holding:
            return self.decode(self.blank())
        held = self.holding.sheet
        skills = (
            s if s.level in self._levels(s) else replace(s, level=self._levels(s)[-1]) for s in held.skills
        )
        return self.complete(replace(held, skills=tuple(skills)))

    def encode(self, sheet: Sheet) -> Array | None:
        """None for a sheet outside this space. A held one must keep its skills in their order."""
        genes, choices = self.blank(), self.choices().tolist()
        slots: dict[str | None, int] = {skill.label: slot for slot, skill in enumerate(sheet.skills)}
        lines = [line for line in sheet.lines if line]
        steps = [
            (number, slots.get(step.label, NO_SKILL), step.cells or 0)
            for number, line in enumerate(lines)
            for step in line
        ]
        first = 1 + len(choices)
        if len(slots) > len(choices) or first + len(steps) > len(genes):
            return None
        if len(lines) > self.bounds()["lines"][0] or len(slots) + len(lines) >= self.rules.budget:
            return None
        for slot, skill in enumerate(sheet.skills):
            code = SKILL_CODES[skill.kind][skill.level]
            if not choices[slot] >> code & 1:
                return None
            genes[1 + slot] = code, slots.get(skill.target, NO_SKILL), NO_SKILL
        genes[0, STEP_COUNT] = len(steps)
        genes[first : first + len(steps)] = np.reshape(steps, (-1, 3))
        return genes

    def decode(self, genes: Array) -> Sheet:
        header, *rows = genes.tolist()
        count = len(self.choices())
        slots, steps = rows[:count], rows[count : count + header[STEP_COUNT]]
        named = {step[SLOT] for step in steps}
        held = self.holding.sheet.skills if self.holding else ()
        labels = [skill.label for skill in held] or [str(slot) for slot in range(count)]
        skills = []
        for label, (code, target, _place) in zip(labels, slots, strict=True):
            aimed = target != NO_SKILL and target in named
            aimed = aimed and BREAKTHROUGH <= code < ATTACK <= slots[target][CODE]
            kind, level = _SKILLS[code]
            skills.append(Skill(kind, label, level, labels[target] if aimed else None))
        lines: dict[int, list[Step]] = {}
        for line, slot, cells in sorted(steps, key=lambda step: step[LINE]):
            lines.setdefault(line, []).append(Step(None if slot == NO_SKILL else labels[slot], cells or None))
        return self.complete(Sheet("", 0, tuple(skills), tuple(map(tuple, lines.values()))))

    def complete(self, draft: Sheet) -> Sheet:
        """The legal sheet with the lines of `draft`: it buys what they name, or keeps what is held."""
        lines = tuple(line for line in draft.lines if any(step.label for step in line))
        named = dict.fromkeys(step.label for line in lines for step in line if step.label)
        skills = {
            skill.label: skill
            if skill.target is None or (skill.target in named and skill.label in named)
            else replace(skill, target=None)
            for skill in draft.skills
        }
        if self.holding:
            held = self.holding.sheet
            return Sheet(
                held.name, held.hp, tuple(skills.values()), lines + ((),) * (held.speed - len(lines))
            )
        hp = (self.rules.budget - len(named) - len(lines)) * self.rules.hp_per_point
        return Sheet(draft.name, hp, tuple(skills[label] for label in named), lines)


def _bits(kind: Kind, levels: Sequence[int]) -> int:
    return sum(1 << SKILL_CODES[kind][level] for level in levels)


def labelled(sheet: Sheet, name: str) -> Sheet:
    """With each skill named after its kind, and numbered if there are several."""
    copies, seen = Counter(skill.kind for skill in sheet.skills), Counter[Kind]()
    labels: dict[str | None, str] = {}
    for skill in sheet.skills:
        seen[skill.kind] += 1
        labels[skill.label] = (
            f"{skill.kind}-{seen[skill.kind]}" if copies[skill.kind] > 1 else skill.kind.value
        )
    skills = tuple(Skill(s.kind, labels[s.label], s.level, labels.get(s.target)) for s in sheet.skills)
    lines = tuple(tuple(Step(labels.get(step.label), step.cells) for step in line) for line in sheet.lines)
    return Sheet(name, sheet.hp, skills, lines)
