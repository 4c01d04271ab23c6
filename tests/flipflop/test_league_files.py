import json
from pathlib import Path

import pytest
import yaml

from engine.mech import write_sheet
from engine.mech.samples import SAMPLES
from engine.text.remarks import InputError
from flipflop.cli.demos import demo_leagues
from flipflop.cli.reports import report
from flipflop.cli.season import play_out, tell_notices
from flipflop.league_files import store_league
from leagues.seasons.models import League
from tests.cast import Season, ladder, sheet

pytestmark = pytest.mark.django_db

ENTRIES = [{"player": "a", "sheet": sheet("Ash")}, {"sheet": yaml.dump(sheet("Birch", "smash"))}]
LEAGUE = {"name": "Winter League", "stages": [{"name": "Autumn"}], "entries": ENTRIES}


def stored(**changes):
    return store_league(yaml.dump(LEAGUE | changes)).league


def test_a_file_may_be_yaml_or_json_and_each_run_gets_its_own_slug():
    leagues = [stored(), store_league(json.dumps(LEAGUE, indent="\t")).league, stored(name="冬")]
    assert [league.slug for league in leagues] == ["winter-league", "winter-league-2", "league"]
    for league in leagues:
        assert list(league.entries.order_by("pk").values_list("guest", "name")) == [
            ("a", "Ash"),
            ("", "Birch"),
        ]


def test_words_that_yaml_would_change_stay_as_typed():
    text = "name: No\nlevels: off\nstages: [{name: 1:30}]\nentries:\n"
    league = store_league(
        text + "".join(f"- {{player: {n}, sheet: {{name: {n}, hp: 5}}}}\n" for n in ("007", "on"))
    ).league
    assert (league.name, league.levels, league.stages.get().name) == ("No", "off", "1:30")
    assert set(league.entries.values_list("guest", "name")) == {("007", "007"), ("on", "on")}


def test_every_bad_entry_is_named_and_nothing_is_saved():
    with pytest.raises(InputError) as refusal:
        stored(entries=[*ENTRIES, {"sheet": sheet("ash")}, {"sheet": sheet("Cedar", hp=500)}])
    assert [line.split(":")[0] for line in str(refusal.value).splitlines()] == [
        "entries #3 sheet",
        "entries #4 sheet",
    ]
    assert not League.objects.exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"entries": ENTRIES[:1]}, "stages #1: This stage needs at least 2 entrants, and would have 1."),
        (
            {"stages": [{"formt": "round_robin"}]},
            "stages #1 formt: 'formt' is not a known key. Did you mean 'format'?",
        ),
        ({"name": "\x1b[32mGreen"}, "name: A name cannot hold control characters."),
        (
            {"stages": [{"seeds": ["Birsh"]}]},
            "stages #1 seeds #1: There is no entry called 'Birsh' here. Did you mean 'Birch'?",
        ),
        (
            {"stages": [{"rulings": [{"kind": "disqualify", "entry": "Ash", "reason": "Late."}]}]},
            "stages #1 rulings #1 penalty: A ruling of kind 'disqualify' needs 'penalty'.",
        ),
        ({"levels": "auto"}, "levels: 'auto' is not one of: chosen, automatic, off."),
    ],
)
def test_a_fault_is_named_with_its_place(changes, message):
    with pytest.raises(InputError) as refusal:
        stored(**changes)
    assert str(refusal.value) == message
    assert not League.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_last_years_file_still_plays():
    league = stored(stages=[{"name": "Autumn", "deadline": "2020-01-01 12:00"}])
    [stage] = report(play_out(league), with_matches=True)["stages"]
    assert (stage["name"], stage["played"], len(stage["standings"]), len(stage["matches"])) == (
        "Autumn",
        1,
        2,
        1,
    )


def test_a_choice_may_be_typed_in_any_case_or_width():
    league = stored(
        levels="ＡＵＴＯＭＡＴＩＣ", stages=[{"format": "Round Robin"}, {"format": "round-robin"}]
    )
    assert (league.levels, {stage.plan.format for stage in league.stages.all()}) == (
        "automatic",
        {"round_robin"},
    )


def test_a_sheet_must_fit_every_stages_budget():
    with pytest.raises(InputError, match="entries #1 sheet: It cannot play in 'Poor'"):
        stored(stages=[{}, {"name": "Poor", "budget": 5}])
    assert not League.objects.exists()


def played(**changes):
    file = store_league(
        yaml.dump(LEAGUE | {"entries": [{"sheet": each} for each in ladder("ABCDEF")]} | changes)
    )
    return report(play_out(file.league, file.rulings), with_matches=True)


@pytest.mark.django_db(transaction=True)
def test_a_file_chains_formats_with_seeds_and_rulings():
    out = {"kind": "disqualify", "entry": "a", "penalty": "strike", "reason": "Entered twice."}
    upset = {"kind": "overrule", "between": ["B", "C"], "winner": "C", "reason": "Agreed."}
    season = played(
        stages=[
            {"groups": 2, "seeds": ["F"], "opens_at": "2099-01-01 10:00", "rulings": [out]},
            {"format": "swiss", "take_per_group": 2},
            {"format": "single_elimination", "take": 2, "rulings": [upset]},
        ]
    )
    groups, swiss, final = season["stages"]
    assert [(row["group"], row["name"]) for row in groups["standings"]] == list(
        zip([1, 1, 1, 2, 2, 2], "CDFBEA", strict=True)
    )
    assert {row["name"] for row in swiss["standings"]} == set("BCDE")
    assert all(row["rating"] is not None for row in swiss["standings"])
    assert (final["matches"][0]["verdict"]["reason"], season["champions"]) == ("overruled", ["C"])


@pytest.mark.django_db(transaction=True)
def test_a_ruling_that_fails_in_play_is_placed_and_leaves_no_stage_open():
    with pytest.raises(InputError, match="stages #1 rulings #1 entries: 'A' is in no unbroken tie"):
        played(stages=[{"rulings": [{"kind": "break_tie", "entries": ["A", "B"], "reason": "Lots."}]}, {}])
    assert [stage.state for stage in League.objects.get().stages.all()] == ["finished", "cancelled"]


def test_only_a_game_with_levels_is_told_that_nobody_chose_any(capsys):
    squads = [{"sheet": write_sheet(squad)} for squad in SAMPLES[:2]]
    tell_notices(stored(game="mech", stages=[{}, {}], entries=squads))
    assert capsys.readouterr().err == ""
    tell_notices(stored(stages=[{}, {}]))
    assert "Try 'levels: automatic'" in capsys.readouterr().err


def test_the_demo_is_stored_once_even_if_a_player_has_its_slug(organiser):
    Season(organiser, "demo")
    slugs = [[league.slug for league in demo_leagues()] for _ in range(2)]
    assert slugs == [["demo-2", "mech-demo", "weekly-demo"]] * 2


TYPED = """\
```yaml
Name：冬の【公式】リーグ
Time Zone: JST
ＬＥＶＥＬＳ：　Automatic
entry-open: いいえ
Approval: ＹＥＳ
Rules:
　Budget：１２
　Banned：［ｽﾀﾝ、Trap］
Stages:
　- Name:No
　  Format: Round Robin
　  Points: ３，１．５，０
　  Criteria: [Points, Sonneborn-Berger]
　  Deadline: 2030年1月31日(木) 午後7時
Entries:
　- Sheet: {Name：007、HP：４０、Skills：［アタック］、Lines：［［アタック］］}
　- Sheet: |
　　　名前:フラプル HP:30
　　　1:【ｿﾆｯｸ】
```"""


def test_a_file_is_read_as_people_type_it():
    league = store_league(TYPED.replace("\n", "\r\n")).league
    stage = league.stages.get()
    assert (league.name, league.time_zone, league.levels) == ("冬の【公式】リーグ", "Asia/Tokyo", "automatic")
    assert (league.entry_open, league.approval) == (False, True)
    assert league.rules == {"budget": 12, "banned": ["trap", "stun"]}
    assert (stage.name, stage.plan.points) == ("No", (3, 1.5, 0))
    assert stage.plan.criteria == ("points", "sonneborn_berger")
    assert set(league.entries.values_list("name", flat=True)) == {"007", "フラプル"}


def faults(text):
    with pytest.raises(InputError) as refusal:
        store_league(text)
    assert not League.objects.exists()
    return sorted((problem.location[:3], problem.code) for problem in refusal.value.problems)


def test_faults_of_every_kind_come_at_once():
    changes = {
        "Name": "Again",
        "colour": "red",
        "time_zone": "Mars",
        "stages": [{"format": "cup", "third_place": True, "deadline": "01/02/2030 19:00"}],
        "entries": [*ENTRIES, {"sheet": sheet("Cedar", hp=7)}],
    }
    assert [place for place, _ in faults(yaml.dump(LEAGUE | changes))] == [
        ("colour",),
        ("entries", 2, "sheet"),
        ("name",),
        ("stages", 0, "deadline"),
        ("stages", 0, "format"),
        ("time_zone",),
    ]


def test_a_repeated_key_alone_saves_nothing():
    assert faults(yaml.dump(LEAGUE) + "name: Again") == [(("name",), "repeated_key")]


def test_sheets_are_not_blamed_for_a_misspelt_setting():
    changes = {"rulse": {"budget": 30}, "entries": [*ENTRIES, {"sheet": sheet("Cedar", hp=100)}]}
    assert faults(yaml.dump(LEAGUE | changes)) == [(("rulse",), "unknown_key")]


@pytest.mark.django_db(transaction=True)
def test_every_matchday_is_played_and_its_matches_keep_their_rounds():
    out = {"kind": "disqualify", "entry": "A", "penalty": "strike", "reason": "Entered twice."}
    weekly = {"rounds_per_matchday": 2, "deadline": "Sunday 8pm", "skip_dates": ["2030-12-29"]}
    [stage] = played(stages=[weekly | {"rules": {"turn_limit": 30}, "rulings": [out]}])["stages"]
    assert {(match["round"], match["matchday"]) for match in stage["matches"]} == {
        *((1, 1), (2, 1), (3, 2), (4, 2), (5, 3))
    }
    assert (len(stage["matches"]), stage["standings"][0]["name"]) == (15, "B")


@pytest.mark.django_db(transaction=True)
def test_the_weekly_example_promotes_its_second_divisions_winner():
    file = store_league((Path(__file__).parents[2] / "examples" / "weekly.yaml").read_text(encoding="utf-8"))
    spring, autumn = report(play_out(file.league), with_matches=False)["stages"]
    [promoted] = (row["name"] for row in spring["standings"] if row["zone"] == "promotion")
    assert {row["name"]: row["group"] for row in autumn["standings"]}[promoted] == 1
