"""The manual lists all that the engine offers, and its library page works."""

import re
from importlib import import_module
from pathlib import Path

from engine.stages import Format
from engine.standings.criteria import ALIASES, CRITERIA

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def in_tables(name):
    """The words in backticks in a page's tables."""
    return {word for row in re.findall(r"(?m)^\|.*", page(name)) for word in re.findall(r"`(\w+)`", row)}


def test_every_format_is_listed():
    assert set(Format) - in_tables("formats") == set()


def test_every_criterion_is_listed():
    assert {*CRITERIA, *ALIASES} - in_tables("formats") == set()


def test_the_library_page_lists_the_public_names():
    rows = dict(re.findall(r"(?m)^\| `(engine[.\w]*)` \| (.*) \|$", page("library")))
    assert len(rows) == 5
    for package, names in rows.items():
        assert set(re.findall(r"\w+", names)) == set(import_module(package).__all__)


def test_the_library_pages_examples_work(monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = re.findall(r"(?ms)^```python\n(.*?)^```", page("library"))
    assert len(examples) == 5
    exec("\n".join(examples), {})
