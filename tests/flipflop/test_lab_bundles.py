"""The lab's commands with a whole league: what they say of its coming stage is what the stage does."""

import json

import pytest

from tests.leagues.lab.advising import LAURA, RECORD, lauras_season, levels_of, row_of, scores_of


@pytest.fixture
def lab(run, tmp_path, monkeypatch):
    """Call it with a command's words, and the content of each file that they name."""
    monkeypatch.chdir(tmp_path)

    def lab(words, **files):
        for name, content in files.items():
            (tmp_path / name).write_text(json.dumps(content))
        code, out, err = run("lab", *words.split(), "--json")
        return json.loads(out) if code == 0 else out + err

    return lab


@pytest.mark.parametrize("coming", [{}, {"take": 6}], ids=["everyone", "a cut"])
def test_a_bundles_entry_is_advised_for_the_coming_stage(organiser, owner, lab, coming):
    stages = [{}, {"points": [5, 2, 1], "budget": 12, **coming}]
    season = lauras_season(organiser, owner, stages=stages, levels="automatic")
    files = {"bundle": owner.get(f"{season.path}bundle/"), "sealed": LAURA | {"hp": 25}}
    found = lab("counter bundle --entry laura --holding sealed --matches 5000", **files)
    best = found["builds"][0]
    lowered = best["sheet"] | {"skills": [skill | {"level": 1} for skill in best["sheet"]["skills"]]}
    tried = lab("gauntlet mine bundle --entry Laura", mine=lowered)
    assert lab("counter bundle --entry Laura --matches 100")["builds"][0]["sheet"]["hp"] == LAURA["hp"]

    season.submit(owner, season.entry, best["sheet"])
    row = row_of(season.play(), "Laura", 2)
    assert best["sheet"] == tried["sheet"] == season.lineup(2)["Laura"]["sheet"]
    assert dict(zip(found["opponents"], best["hp"], strict=True)) == scores_of(season, "Laura", 2)
    assert [row[key] for key in RECORD] == [best[key] for key in RECORD] == [tried[key] for key in RECORD]
    assert (tried["rank"], best["sheet"]["hp"]) == (row["rank"], 25)


def test_an_entry_must_have_played_and_have_a_stage_to_come(organiser, owner, lab):
    season = lauras_season(organiser, owner)
    assert "No entry called 'Zed'" in lab(
        "counter bundle --entry Zed", bundle=owner.get(f"{season.path}bundle/")
    )
    assert "cannot fall" in lab("gauntlet mine bundle --entry Laura", mine=LAURA | {"hp": 10})
    assert "brings its own levels" in lab("counter bundle --entry Laura --holding mine --automatic")
    assert "no stage left" in lab(
        "counter bundle --entry Laura", bundle=owner.get(f"{season.play().path}bundle/")
    )


def test_a_league_file_brings_its_points_and_its_automatic_levels(lab):
    stages = [{"points": [7, 1, 0]}, {}]
    league = {"levels": "Automatic", "stages": stages, "entries": [{"sheet": LAURA}]}
    found = lab("counter league --holding mine --unlocked attack=3 --matches 2000", league=league, mine=LAURA)
    assert found["points"] == [7, 1, 0]
    assert all(levels_of(build["sheet"]) == [1, 3, 1, 1, 1] for build in found["builds"])
    for words in ("counter league", "gauntlet mine league"):
        assert "give that bundle" in lab(f"{words} --stage 2")
        assert "needs a bundle" in lab(f"{words} --entry Laura")


def test_in_mid_stage_an_entry_is_advised_for_the_coming_matchday(organiser, owner, lab):
    season = lauras_season(organiser, owner, stages=[{"rounds_per_matchday": 2}], levels="automatic")
    tried = lab("gauntlet mine bundle --entry Laura", mine=LAURA, bundle=owner.get(f"{season.path}bundle/"))
    assert max(levels_of(tried["sheet"])) == 2
    assert tried["sheet"] == season.play().lineup()["Laura"]["sheet"]
