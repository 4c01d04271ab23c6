"""Balance reports as tables: any number side by side, and a lone one with its builds."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import getitem
from typing import Any, cast

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from engine.duel.skills import Kind
from engine.duel.wording import label_name, skill_title
from engine.lab_tools import IN_USE
from engine.text.i18n import gettext as _
from engine.values import Json

_MARKS = {1: "+", 0: "=", -1: "-"}


def print_reports(reports: Sequence[tuple[str, Json]]) -> None:
    console = Console(highlight=False, markup=False, emoji=False)
    if len(reports) == 1:
        _print_mix(console, reports[0][1])
    console.print(_summary(reports))


def _summary(reports: Sequence[tuple[str, Json]]) -> Table:
    columns = [Column(Text(title), justify="right", overflow="fold") for title, _report in reports]
    table = Table(
        Column(overflow="fold"), *columns, box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False
    )

    def row(title: str, figure: Callable[[Json], object]) -> None:
        table.add_row(title, *(str(figure(report)) for _title, report in reports))

    def shares(title: str, *path: str | int) -> None:
        row(title, lambda report: f"{reduce(getitem, path, cast(Any, report)):.1%}")

    row(_("Seed"), lambda report: report["seed"])
    table.add_section()
    for index, skill in enumerate(reports[0][1]["skills"]):
        shares(skill_title(Kind(skill["skill"])), "skills", index, "share")
    row(_("Skills at 5% or more"), lambda report: sum(each["share"] >= IN_USE for each in report["skills"]))
    table.add_section()
    for level in reports[0][1]["levels"]:
        shares(f"Lv{level}", "levels", level)
    shares(_("Draws"), "rates", "draws")
    shares(_("Double knockouts"), "rates", "double_knockouts")
    shares(_("Time-outs"), "rates", "time_outs")
    table.add_section()
    row(_("Builds in the mix"), lambda report: len(report["mix"]))
    shares(_("Heaviest build"), "mix", 0, "weight")
    shares(_("Best counter's edge"), "best_counter", "margin")
    row(_("Converged"), lambda report: _("Yes") if report["converged"] else _("No"))
    row(_("Matches"), lambda report: f"{report['matches']:,}")
    return table


def _print_mix(console: Console, report: Json) -> None:
    numbers = [Column(heading, justify="right") for heading in ("#", _("Weight"), "HP")]
    table = Table(*numbers, Column(_("Lines"), overflow="fold"), box=box.SIMPLE_HEAD)
    for number, build in enumerate(report["mix"], 1):
        table.add_row(
            str(number), f"{build['weight']:.1%}", str(build["sheet"]["hp"]), _lines(build["sheet"])
        )
    console.print(table)
    console.print(_("Each build against each, in the same order (+ won, = drawn, - lost):"))
    for number, outcomes in enumerate(report["matrix"], 1):
        console.print(f"{number:>4} {''.join(_MARKS[each] for each in outcomes)}", soft_wrap=True)
    for cycle in report["cycles"]:
        builds = " > ".join(f"#{index + 1}" for index in (*cycle, cycle[0]))
        console.print(_("Cycle: %(builds)s") % {"builds": builds})
    if report["best_counter"]["margin"]:
        sheet = report["best_counter"]["sheet"]
        console.print(_("Best counter found: %(build)s") % {"build": f"HP:{sheet['hp']} {_lines(sheet)}"})


def _lines(sheet: Json) -> str:
    """As in the notation, with each skill's level and target at its first step."""
    details = {
        skill["label"]: (f" Lv{skill['level']}" if skill["level"] > 1 else "")
        + (f">{label_name(skill['target'])}" if skill["target"] else "")
        for skill in sheet["skills"]
    }

    def bracket(step: str) -> str:
        label, star, cells = step.partition("*")
        return f"[{label_name(label)}{details.pop(label, '')}{star}{cells}]"

    return " ".join(f"{n}:{''.join(map(bracket, line))}" for n, line in enumerate(sheet["lines"], 1))
