"""The examples in the docs of formats and standings run, and their own assertions hold."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["formats.md", "standings.md"])
def test_the_python_example_runs(page):
    text = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
    [example] = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert "assert" in example
    exec(example, {})
