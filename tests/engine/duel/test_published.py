"""The docs' examples and skill table, and the demo's characters, agree with the engine."""

import json
import re
from itertools import combinations
from pathlib import Path

from engine.duel import Rules, hints, play_many, read_rules, read_sheet, write_text
from engine.duel.growth import admit
from engine.duel.skills import LEVELS, Kind
from engine.duel.tallies import tally
from engine.text.documents import read_document
from engine.values import Appearance, Growth, Levels

ROOT = Path(__file__).parents[3]


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.DOTALL | re.MULTILINE)


def demo_sheets():
    league = read_document(text_of("flipflop/demo.yaml"), max_chars=100_000)
    return [read_sheet(entry["sheet"]) for entry in league["entries"]]


def test_the_rule_books_skill_table_has_the_engines_numbers():
    for kind in Kind:
        [row] = re.findall(rf"^\| `{kind}` {kind.japanese} .*", text_of("docs/rules.md"), re.MULTILINE)
        numbers = [Rules().numbers(kind, level) for level in LEVELS]
        assert re.findall(r"(\d+)/(\d+)", row) == [(str(n.charge), str(n.cooldown)) for n in numbers]
        assert re.findall(r"power (\d+)", row) in ([], [str(n.power) for n in numbers])


def test_the_docs_examples_work():
    assert read_rules(read_document(examples("docs/rules.md", "yaml")[0], max_chars=1000)).budget == 12
    kestrel = read_sheet(examples("docs/sheets.md", "yaml")[0])
    assert examples("docs/sheets.md", "text") == [
        text_of("examples/frapple.txt"),
        write_text(kestrel, "notation"),
    ]


def test_the_demo_opens_with_the_worked_matchs_characters():
    worked = json.loads(text_of("tests/engine/duel/cases/worked-match.json"))
    assert demo_sheets()[:2] == [read_sheet(worked["a"]), read_sheet(worked["b"])]


def test_the_demo_plays_every_skill_at_every_level_and_every_character_wins_somewhere():
    sheets, rules = demo_sheets(), Rules()
    assert len({(sheet.hp, sheet.lines) for sheet in sheets}) == len(sheets) >= 12
    pairs = list(combinations(range(len(sheets)), 2))
    histories = [[] for _sheet in sheets]
    winners = set()
    for level in LEVELS:
        sheets = [
            admit(s, h, rules, Growth(Levels.AUTOMATIC)).sheet for s, h in zip(sheets, histories, strict=True)
        ]
        assert {(skill.kind, skill.level) for s in sheets for skill in s.skills} == {(k, level) for k in Kind}
        assert {hint.code for sheet in sheets for hint in hints(sheet)} <= {"wasted_cells"}
        hp, turns = play_many(sheets, pairs)
        winners |= {pair[int(b > a)] for pair, (a, b) in zip(pairs, hp, strict=True) if a != b}
        for history, sheet, tallies in zip(
            histories, sheets, tally(sheets, pairs, turns, rules), strict=True
        ):
            history.append(Appearance(sheet, rules, tallies))
    assert len(winners) == len(sheets)
