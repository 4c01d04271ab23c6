"""Timetables and match logs as rows of plain text."""

from dataclasses import replace

from rich.cells import cell_len

from engine.duel import Form, Match, Rules, Sheet, events, play, write_text
from engine.duel.legality import cost
from engine.duel.narration import narrated_log, sentence
from engine.duel.sheet import REST, Step
from engine.duel.timetable import Cell, run_lines
from engine.duel.wording import label_name
from engine.logs import Names, plain, told_apart
from engine.text.i18n import gettext as _
from engine.text.i18n import listed
from engine.values import Json

TURNS_PER_BLOCK = 50
TURNS_PER_GROUP = 5
# ASCII only: box and shape characters are two columns wide in some Japanese terminals and one in others.
CHARGES, FIRES, COOLS, WASTED, IDLE = "+", "#", "-", "x", "."


def written(sheet: Sheet, form: Form, rules: Rules) -> str:
    return write_text(sheet, form, rules)


def summary(sheet: Sheet, rules: Rules, turns: int) -> list[list[str]]:
    return [character(sheet, rules, min(turns, rules.turn_limit)), [legend()]]


def match_text(a: Sheet, b: Sheet, rules: Rules, seed: str, *, brief: bool) -> list[list[str]]:
    match, names = play(a, b, rules), told_apart((a.name, b.name))
    if brief:
        return [[sentence(match.events[-1], names)]]
    return [
        character(replace(a, name=names[0]), rules, match.turns),
        character(replace(b, name=names[1]), rules, match.turns),
        [legend()],
        log(match, names),
    ]


def match_json(a: Sheet, b: Sheet, rules: Rules, seed: str) -> Json:
    match = play(a, b, rules)
    return {
        "winner": plain(match.winner),
        "hp": match.hp,
        "turns": match.turns,
        "hp_by_turn": match.hp_by_turn,
        "firings": match.firings,
        "events": narrated_log(match.events, (a.name, b.name)),
    }


def character(sheet: Sheet, rules: Rules, turns: int) -> list[str]:
    """A sheet's cost, its lines, and its timetable for the first `turns` turns."""
    spent = cost(sheet, rules)
    heading = _(
        "%(name)s: %(life)d HP, %(total)d of %(budget)d points "
        "(HP %(hp)d, speed %(speed)d, skills %(skills)d)"
    )
    values = {"name": sheet.name, "life": sheet.hp, "total": spent.total, "budget": rules.budget}
    rows = [heading % (values | spent._asdict())]
    for number, line in enumerate(sheet.lines, 1):
        steps = listed(map(_step, line)) or _("(empty)")
        rows.append("  " + _("Line %(number)d: %(steps)s") % {"number": number, "steps": steps})
    return rows + (_timetable(sheet, rules, turns) if sheet.skills else [])


def _step(step: Step) -> str:
    return str(replace(step, label=label_name(step.label or REST)))


def legend() -> str:
    message = _(
        "%(charges)s charges   %(fires)s fires   %(cools)s cools   %(wasted)s wasted cell   %(idle)s idle"
    )
    return message % {"charges": CHARGES, "fires": FIRES, "cools": COOLS, "wasted": WASTED, "idle": IDLE}


def _timetable(sheet: Sheet, rules: Rules, turns: int) -> list[str]:
    titles = [_("Turn")]
    for skill in sheet.skills:
        kind = "" if skill.label.startswith(skill.kind) else f" ({skill.kind.word})"
        target = f" > {label_name(skill.target)}" if skill.target else ""
        titles.append(f"{label_name(skill.label)}{kind} Lv{skill.level}{target}")
    width = max(map(cell_len, titles))
    strips = _strips(sheet, rules)
    rows = []
    for start in range(0, turns, TURNS_PER_BLOCK):
        groups = range(start, min(start + TURNS_PER_BLOCK, turns), TURNS_PER_GROUP)
        table = [[str(group + 1).ljust(TURNS_PER_GROUP) for group in groups]]
        table += [
            [strip[group : min(group + TURNS_PER_GROUP, turns)] for group in groups] for strip in strips
        ]
        rows.append("")
        for title, cells in zip(titles, table, strict=True):
            rows.append(f"  {title}{' ' * (width - cell_len(title))}  {' '.join(cells)}".rstrip())
    return rows


def _strips(sheet: Sheet, rules: Rules) -> list[str]:
    """For each skill, one symbol a turn."""
    strips = [[IDLE] * rules.turn_limit for _skill in sheet.skills]
    for turn, _line, index, outcome in run_lines(sheet, rules):
        strip, skill = strips[index], sheet.skills[index]
        if outcome is Cell.FIRES:
            cooldown = rules.numbers(skill.kind, skill.level).cooldown
            strip[turn - 1 : turn + cooldown] = FIRES + COOLS * cooldown
        elif outcome is not Cell.DOUBLED:  # The earlier line's cell already says what happened this turn.
            strip[turn - 1] = CHARGES if outcome is Cell.CHARGES else WASTED
    return ["".join(strip) for strip in strips]


def log(match: Match, names: Names) -> list[str]:
    """Turn by turn, then the result. Firings are left to the timetables: what came of each is told here."""
    rows, turn = [], 0
    *story, ending = match.events
    for event in story:
        if isinstance(event, events.Fired | events.AttackEnchanted):
            continue
        if event.turn != turn:
            turn = event.turn
            rows.append(_("Turn %(turn)d") % {"turn": turn})
        rows.append("  " + sentence(event, names))
    return [*rows, *[""] * bool(rows), sentence(ending, names)]
