"""What the editor's buttons do to a draft. A command is words, such as `buy sonic` or `select 1 0`."""

from dataclasses import replace

from engine.duel.display.drafts import Draft, Pick, Run, free_label
from engine.duel.legality import hp_points
from engine.duel.rules import MAX_BUDGET, Rules
from engine.duel.sheet import MAX_CELLS, MAX_STEPS
from engine.duel.skills import KINDS_BY_NAME, Kind
from engine.text.fields import whole_number


def edit(draft: Draft, command: str, rules: Rules) -> str | None:
    """A second tap may arrive after its skill or step has gone; it then does nothing."""
    verb, *words = command.split() or [""]
    match verb, [KINDS_BY_NAME.get(word) or whole_number(word) for word in words]:
        case "hp", [int(by)]:
            points = hp_points(whole_number(draft.hp) or 0, rules) + by
            draft.hp = str(max(1, min(points, MAX_BUDGET)) * rules.hp_per_point)
        case "buy", [Kind() as kind] if len(draft.skills) < MAX_BUDGET:
            draft.skills.append(Pick(kind, free_label(kind, [pick.label for pick in draft.skills])))
        case "sell", [int(index)] if 0 <= index < len(draft.skills):
            _sell(draft, index)
            return "skills-heading"
        case "add-line", [] if len(draft.lines) < MAX_BUDGET:
            draft.lines.append([])
            draft.select(len(draft.lines) - 1)
            return "put-0" if draft.skills else "put-rest"
        case "select", [int(line)]:
            draft.select(line)
            return "put-0" if draft.skills else "put-rest"
        case "select", [int(line), int(step)]:
            draft.select(line, None if (line, step) == (draft.line, draft.step) else step)
        case "put", [int(index)] if 0 <= index < len(draft.skills):
            _put(draft, Run(index))
        case "rest", []:
            _put(draft, Run(None))
        case "drop-line", [int(line)] if 0 <= line < len(draft.lines):
            del draft.lines[line]
            draft.select(line)
            return "add-line"
        case "raise-line", [int(line)] if 0 < line < len(draft.lines):
            draft.lines.insert(line - 1, draft.lines.pop(line))
            draft.select(line - 1)
            return f"raise-line-{line - 1}" if line > 1 else "select-0"
        case _, arguments if draft.step is not None:
            return _edit_step(draft, draft.step, verb, list(arguments), rules)
    return None


def cells_of(run: Run, draft: Draft, rules: Rules) -> int:
    if run.skill is None:
        return run.cells or 1
    pick = draft.skills[run.skill]
    return run.cells or rules.numbers(pick.kind, pick.level).charge


def _edit_step(draft: Draft, at: int, verb: str, arguments: list[object], rules: Rules) -> str | None:
    steps, run = draft.steps, draft.steps[at]
    match verb, arguments:
        case "shift", [int(by)] if 0 <= at + by < len(steps):
            steps.insert(at + by, steps.pop(at))
            draft.step = at + by
        case "hop", [int(by)] if 0 <= draft.line + by < len(draft.lines):
            other = draft.lines[draft.line + by]
            other.insert(at, steps.pop(at))
            draft.select(draft.line + by, min(at, len(other) - 1))
        case "stretch", [int(by)] if 1 <= (cells := cells_of(run, draft, rules) + by) <= MAX_CELLS:
            # A step of its natural length keeps following the charge when the level changes.
            steps[at] = Run(run.skill, None if cells == cells_of(Run(run.skill), draft, rules) else cells)
        case "repeat", []:
            _put(draft, run)
        case "drop", []:
            del steps[at]
            draft.select(draft.line, min(at, len(steps) - 1))
            return None if steps else f"select-{draft.line}"
    return None


def _put(draft: Draft, run: Run) -> None:
    """After the selected step, or else at the end of the selected line."""
    if not draft.lines or sum(map(len, draft.lines)) >= MAX_STEPS:
        return
    if draft.step is None:
        draft.steps.append(run)
    else:
        draft.step += 1
        draft.steps.insert(draft.step, run)


def _sell(draft: Draft, sold: int) -> None:
    def renumbered(index: int | None) -> int | None:
        return None if index is None or index == sold else index - (index > sold)

    del draft.skills[sold]
    for pick in draft.skills:
        pick.target = renumbered(pick.target)
    draft.lines = [
        [replace(run, skill=renumbered(run.skill)) for run in line if run.skill != sold]
        for line in draft.lines
    ]
    draft.select(draft.line)
