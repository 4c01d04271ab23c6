import json

import pytest
import yaml

from engine.remarks import InputError
from flipflop.cli.season import play_out, report
from flipflop.league_files import store_league
from leagues.seasons.models import League
from tests.cast import sheet

pytestmark = pytest.mark.django_db

ENTRIES = [{"player": "a", "sheet": sheet("Ash")}, {"sheet": yaml.dump(sheet("Birch", "smash"))}]
LEAGUE = {"name": "Winter League", "stages": [{"name": "Autumn"}], "entries": ENTRIES}


def stored(**changes):
    return store_league(yaml.dump(LEAGUE | changes))


def test_a_file_may_be_yaml_or_json_and_each_run_gets_its_own_slug():
    leagues = [stored(), store_league(json.dumps(LEAGUE, indent="\t")), stored(name="冬")]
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
    )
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
        ({"entries": ENTRIES[:1]}, "entries: A league needs at least 2 entries."),
        (
            {"stages": [{"formt": "round_robin"}]},
            "stages #1 formt: 'formt' is not a known key. Did you mean 'format'?",
        ),
        ({"name": "\x1b[32mGreen"}, "name: A name cannot hold control characters."),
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
    play_out(league)
    league.refresh_from_db()
    [stage] = report(league, with_matches=True)["stages"]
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
    assert (league.levels, {stage.format for stage in league.stages.all()}) == ("automatic", {"round_robin"})
