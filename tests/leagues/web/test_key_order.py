"""PostgreSQL reorders the keys of stored JSON and SQLite does not, so no page may show that order."""

import pytest
from django.db.models import JSONField

from leagues.lab.services import FEWEST_MATCHES
from tests.cast import Season, sheet, workers_running
from tests.leagues.web.reading import soup, words

pytestmark = pytest.mark.usefixtures("unrated")

RULES = {"budget": 12, "turn_limit": 40, "skills": {"attack": {"1": {"power": 2, "charge": 2}}}}
SEARCH = {"confirm": 1, "seed": 0, "most_matches": FEWEST_MATCHES, "max_level": 1, "count": 1}


def backwards(value):
    if isinstance(value, dict):
        return {key: backwards(value[key]) for key in reversed(value)}
    return list(map(backwards, value)) if isinstance(value, list) else value


def shown(reply):
    main = soup(reply).main
    return words(main), [each["value"] for each in main.select("input[name=sheet]")]


def test_pages_read_the_same_whatever_the_order_of_stored_keys(browser, owner, monkeypatch):
    season = Season(owner, stages=2, rules=RULES)
    entry = season.enter(owner, sheet("Ash"))["id"]
    season.play(sheet("Birch"))
    kept = owner.post("me/characters/", {"sheet": sheet("Ash")})["id"]
    with workers_running():
        counter = browser.post("/my/lab/counter/", SEARCH | {"samples": "Laura"})
        balance = browser.post(
            "/my/lab/balance/", SEARCH | {"from_a": "preset original", "from_b": "league cup"}
        )
    league = ["", "rules/", "console/settings/", "audit/", f"audit/entries/{entry}/submissions/"]
    league += [f"entries/{entry}/", "stages/1/", f"stages/1/standings/{entry}/"]
    paths = [counter["Location"], balance["Location"], *(f"/leagues/cup/{path}" for path in league)]

    def read_all():
        picked = browser.post(f"/my/leagues/cup/entries/{entry}/sheet/", {"character": kept})
        return {"picked": shown(picked)} | {path: shown(browser.get(path)) for path in paths}

    before, load = read_all(), JSONField.from_db_value
    monkeypatch.setattr(JSONField, "from_db_value", lambda *given: backwards(load(*given)))
    assert [path for path, after in read_all().items() if after != before[path]] == []
