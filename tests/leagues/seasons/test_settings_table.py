"""Whatever is in the table of settings is known to the API, league files, the console and the trail."""

import pytest
import yaml

from leagues.seasons import settings as table
from leagues.seasons.services import leagues
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, Count, Line, OneOf, Paragraphs, YesOrNo
from tests.cast import Season, ladder
from tests.leagues.proof.test_bundles import verified
from tests.leagues.seasons.test_claims import browser
from tests.leagues.web.reading import soup

PLAIN = [
    pytest.param(where, each, id=f"{where}{key}")
    for where, settings in [("", LEAGUE_SETTINGS), ("stages/2/", STAGE_SETTINGS)]
    for key, each in settings.items()
    if not isinstance(each.type, table.Special | table.Time)
]


def unusual(setting):
    match setting.type:
        case YesOrNo():
            return not setting.default
        case Count():
            return 4
        case OneOf(words=words):
            return list(words)[-1].value
        case Line() | Paragraphs():
            return "Asia/Tokyo"


@pytest.mark.parametrize(("where", "setting"), PLAIN)
def test_a_setting_reaches_every_place(organiser, where, setting):
    second = (
        {"grouping": "divisions"}
        if setting.key == "promote"
        else {"format": setting.only_for or "round_robin"}
    )
    season = Season(organiser, stages=[{"groups": 2}, second])
    key, value = setting.key, unusual(setting)
    assert organiser.patch(season.path + where, {key: value})[key] == value

    exported = organiser.client.get(f"/api/v1/{season.path}exports/settings.yaml").getvalue()
    file = yaml.safe_load(exported)
    assert (file["stages"][1] if where else file)[key] == value

    pages = browser(organiser)
    field = soup(pages.get(f"/leagues/cup/console/{where or 'settings/'}")).select_one(f"[name={key}]")
    if key == "archived":  # It has a page of its own, which asks first.
        assert "Bring it back" in soup(pages.get("/leagues/cup/console/archive/")).text
        return
    shown = (field.select_one("[selected]") or field).get("value") or field.text.strip()
    assert (field.has_attr("checked") if isinstance(value, bool) else shown == str(value)) == bool(value)
    if key != "name":
        assert str(setting.label) in soup(pages.get("/leagues/cup/audit/")).text


def test_a_league_that_is_older_than_a_setting_verifies_before_and_after_changing_it(organiser, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            leagues, "LEAGUE_SETTINGS", {k: v for k, v in LEAGUE_SETTINGS.items() if k != "approval"}
        )
        season = Season(organiser, stages=2).play(*ladder("AB"))
    assert "approval" not in verified(season).bundle["league"]
    for approval in (True, False):
        organiser.patch(season.path, {"approval": approval})
        assert verified(season).bundle["league"]["approval"] is approval
