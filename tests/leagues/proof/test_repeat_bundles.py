"""One repeat of a hill is verified by itself."""

import json

import pytest
from typer.testing import CliRunner

from engine.proof.differences import Mismatch
from engine.proof.reading import read_any_bundle
from engine.proof.repeats import verify_repeat
from flipflop.cli import build_app
from leagues.matches.models import Match
from leagues.seasons.models import Place, Stage, Standing, Submission, UseCount
from tests.cast import Season, ladder, mech_season, squads
from tests.hills import Hill, fighter
from tests.proving import edit, first, found, report


@pytest.fixture
def hill(organiser):
    hill = Hill(organiser, levels="automatic")
    [hill.entries["Elm"]] = hill.enter_guests(fighter("Elm", 2))
    return hill.challenge("Elm", 18).challenge("Fir", 3)


def download(season, number=2):
    return season.organiser.client.get(f"/api/v1/{season.path}stages/{number}/bundle/").getvalue()


def codes(bundle):
    with pytest.raises(Mismatch) as caught:
        verify_repeat(read_any_bundle(bundle))
    return set(caught.value.differences.counts)


def test_it_holds_only_its_own_part_of_the_league(hill):
    bundle = read_any_bundle(download(hill))
    assert {record["details"].get("stage") for record in bundle["trail"]} == {None, 2, 3}
    assert len(bundle["sheets"]) == 4
    assert verify_repeat(bundle).fingerprint == bundle["trail"][-1]["details"]["fingerprint"]


def test_it_verifies_after_rulings_replays_and_voids(hill):
    hill.rule("disqualify", entry="Ash", penalty="forfeit", replay_later=True)
    hill.void(3)
    hill.play().rule("overrule", 3, between=["Elm", "Fir"], winner="Fir")
    assert [len(verify_repeat(read_any_bundle(download(hill, n))).ending.played) for n in (1, 2, 3)] == [
        6
    ] * 3


TAMPERINGS = {
    "result": lambda: first(Match, stage__number=2).update(score_a=1),
    "standings": lambda: edit(first(Standing, stage__number=2), "row", points=99),
    "use_counts": lambda: first(UseCount, place__stage__number=2).update(firings=99),
    "sheet": lambda: first(Submission, stage__number=1).update(salt="0"),
    "fingerprint": lambda: edit(first(Place, stage__number=2), "sheet", name="Other"),
    "lineup": lambda: first(Place, stage__number=2, name="Elm").update(
        submission=first(Submission, stage__number=2).get()
    ),
    "malformed": lambda: first(Match, stage__number=2)._raw_delete("default"),
}


@pytest.mark.parametrize("code", TAMPERINGS)
def test_a_changed_row_is_found_offline_and_by_a_reverification(hill, code):
    TAMPERINGS[code]()
    assert code in codes(download(hill))
    assert found(hill, 2)


def test_a_change_to_another_repeat_is_not_its_concern(hill):
    first(Match, stage__number=3).update(score_a=1)
    assert (report(hill, 2)["state"], report(hill, 3)["state"]) == ("agrees", "differs")


def test_a_dropped_record_or_any_edit_of_the_file_is_found(hill):
    bundle = json.loads(download(hill))
    assert codes(json.dumps(bundle | {"note": ""}).encode()) == {"signature"}
    del bundle["trail"][2]
    assert "trail" in codes(json.dumps(bundle).encode())


def test_other_dice_than_those_committed_to_are_found(organiser):
    season = mech_season(organiser, [{"repeat": True}]).play(*squads(2))
    assert verify_repeat(read_any_bundle(download(season, 1)))
    edit(first(Stage, number=1), "dice", seed="0" * 64)
    assert "dice" in codes(download(season, 1))


def test_only_a_finished_repeat_has_one(hill):
    Season(hill.organiser, "plain").play(*ladder("AB"))
    for path in (f"{hill.path}stages/4/", "leagues/plain/stages/1/"):
        assert hill.organiser.get(f"{path}bundle/", 409)["code"] == "not_a_finished_repeat"


def test_the_command_says_what_it_takes_on_trust(hill, tmp_path):
    (file := tmp_path / "repeat.json").write_bytes(download(hill))
    told = CliRunner().invoke(build_app(), ["verify", str(file)]).output
    assert "Verified stage 2 of 'cup'. Matches played again: 6." in told
    assert "taken on trust" in told
