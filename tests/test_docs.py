"""The manual's links lead somewhere, and the files that it names exist."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = ("api", "engine", "examples", "flipflop", "leagues", "tests")
SOURCES = [f"/{file.relative_to(ROOT).as_posix()}" for top in PACKAGES for file in (ROOT / top).rglob("*.py")]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_what_exists(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchors(target).count(anchor) != 1):
            broken.append(f"{file}#{anchor}")
    named = re.findall(r"`([\w/]+\.py)\b", prose(page))
    assert broken + [name for name in named if not any(s.endswith(f"/{name}") for s in SOURCES)] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in prose(PAGES[0])] == []
