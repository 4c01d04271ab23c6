"""Each limit on size in docs/security.md, through the API: at the limit it passes, and past it says why."""

import json

import pytest

from tests.cast import Season, faults, sheet

ALIASES = "a: &a [x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 8)}]\n"
    for before, name in zip("abcdefgh", "bcdefghi", strict=True)
)


def padded(length):
    return (json.dumps(sheet("Ash")) + "\n#").ljust(length, "x")


def resting(*steps):
    return sheet("Ash", lines=[["attack", *steps]])


@pytest.mark.parametrize(
    ("within", "past", "code", "words"),
    [
        (padded(100_000), padded(100_001), "too_long", "100000"),
        (resting(*["rest"] * 499), resting(*["rest"] * 500), "too_many", "500"),
        (resting("rest*1000"), resting("rest*1001"), "bad_number", "1000"),
        ("name: &a attack\nhp: 5\nskills: [*a]\nlines: [[*a]]", ALIASES, "too_many_aliases", "fewer"),
        (sheet("Ash"), "name: " + "[" * 21 + "]" * 21, "too_deep", "20 deep"),
    ],
    ids=["text", "steps", "repeats", "aliases", "nesting"],
)
def test_a_sheet_past_a_limit_is_told_which(organiser, owner, within, past, code, words):
    season = Season(organiser)
    problem = season.enter(owner, past, 400)
    assert (faults(problem)[0][0], words in problem["detail"]) == (code, True), problem
    season.enter(owner, within, 201)


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        ("#" * (256 * 1024 + 1), 413, "body_too_large"),
        ('{"sheet": ' + "[" * 21 + "]" * 21 + "}", 400, "too_deep"),
        (ALIASES, 400, "too_many_aliases"),
    ],
    ids=["size", "nesting", "aliases"],
)
def test_a_body_past_a_limit_is_told_which(owner, body, status, code):
    reply = owner.client.generic("POST", "/api/v1/me/characters/", body, "application/yaml")
    assert (reply.status_code, faults(reply.json())[0][0]) == (status, code)


@pytest.mark.parametrize(("rule", "most"), [("budget", 200), ("hp_per_point", 1000), ("turn_limit", 1000)])
def test_a_rule_past_its_limit_is_told_the_range(organiser, rule, most):
    season = Season(organiser, rules={rule: most})
    problem = organiser.patch(season.path, {"rules": {rule: most + 1}}, 400)
    assert (faults(problem), str(most) in problem["detail"]) == ([("bad_number", f"/rules/{rule}")], True)
