"""Things about a legal sheet that its owner probably did not intend."""

from collections.abc import Iterator

from engine.duel.legality import cost
from engine.duel.rules import ORIGINAL, Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import Phase
from engine.duel.timetable import Cell, run_lines, timetable
from engine.duel.wording import show_label
from engine.text.i18n import gettext as _
from engine.text.i18n import ngettext
from engine.text.remarks import Remark


def hints(sheet: Sheet, rules: Rules = ORIGINAL) -> tuple[Remark, ...]:
    return (*_unspent(sheet, rules), *_idle_lines(sheet), *_idle_skills(sheet, rules), *_wasted(sheet, rules))


def _unspent(sheet: Sheet, rules: Rules) -> Iterator[Remark]:
    if (spare := rules.budget - cost(sheet, rules).total) > 0:
        message = ngettext(
            "%(count)d point is unspent. It would buy %(hp)d HP, a line or a skill.",
            "%(count)d points are unspent. Each would buy %(hp)d HP, a line or a skill.",
            spare,
        )
        yield Remark("unspent_points", message % {"count": spare, "hp": rules.hp_per_point})


def _idle_lines(sheet: Sheet) -> Iterator[Remark]:
    if not sheet.lines:
        yield Remark("no_lines", _("The sheet has no lines, so nothing ever fires. Add a line."), ("lines",))
    for index, line in enumerate(sheet.lines):
        if not any(step.label for step in line):
            message = _("Line %(number)d names no skill, but costs a point. Fill it or remove it.")
            yield Remark("empty_line", message % {"number": index + 1}, ("lines", index))


def _idle_skills(sheet: Sheet, rules: Rules) -> Iterator[Remark]:
    named = {step.label for line in sheet.lines for step in line}
    fired = list(zip(sheet.skills, timetable(sheet, rules).by_skill, strict=True))
    last_attacks = {s.label: turns[-1] for s, turns in fired if turns and s.kind.phase is Phase.ATTACK}
    for index, (skill, turns) in enumerate(fired):
        values = {
            "label": show_label(skill.label),
            "target": show_label(skill.target),
            "limit": rules.turn_limit,
        }
        last_taker = (
            last_attacks.get(skill.target, 0) if skill.target else max(last_attacks.values(), default=0)
        )
        if skill.label not in named:
            code, message = (
                "unnamed_skill",
                _("No line names %(label)s, so it never fires. Put it in a line."),
            )
        elif not turns:
            code = "never_fires"
            message = _(
                "%(label)s never reaches full charge in %(limit)d turns. Give it more or earlier cells."
            )
        elif skill.kind.phase is Phase.ENCHANTMENT and last_taker < turns[0]:
            code = "enchantment_not_taken"
            if skill.target:
                message = _("No attack takes %(label)s: its target, %(target)s, never fires after it.")
            else:
                message = _("No attack takes %(label)s: none fires after it. Put an attack in a line.")
        else:
            continue
        yield Remark(code, message % values, ("skills", index))


def _wasted(sheet: Sheet, rules: Rules) -> Iterator[Remark]:
    wasted: dict[tuple[int, int, Cell], list[int]] = {}
    for turn, line, skill, outcome in run_lines(sheet, rules):
        if outcome in (Cell.COOLING, Cell.DOUBLED):
            wasted.setdefault((line, skill, outcome), []).append(turn)
    for (line, skill, outcome), turns in sorted(wasted.items()):
        if outcome is Cell.COOLING:
            message = _(
                "Line %(line)d wastes %(count)d of its %(limit)d cells on %(label)s while it cools, "
                "first on turn %(turn)d. Another skill could use them."
            )
        else:
            message = _(
                "Line %(line)d wastes %(count)d of its %(limit)d cells on %(label)s when an earlier line "
                "names it too, first on turn %(turn)d. A skill gains only one charge a turn."
            )
        values = {"line": line + 1, "count": len(turns), "limit": rules.turn_limit, "turn": turns[0]}
        message %= {**values, "label": show_label(sheet.skills[skill].label)}
        yield Remark("wasted_cells", message, ("lines", line))
