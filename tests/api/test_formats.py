"""Formats through the API. tests/engine/stages holds their properties for every field size."""

import pytest

from tests.cast import Season, faults, ladder, sheet

SINGLE, DOUBLE = "single_elimination", "double_elimination"


def test_groups_feed_a_bracket_that_keeps_group_mates_apart(organiser):
    season = Season(
        organiser, stages=[{"groups": 3}, {"format": SINGLE, "take_per_group": 2, "third_place": True}]
    )
    organiser.patch(season.path, {"rules": {"budget": 11}})
    season.play(*ladder("ABCDEFGHI"))
    home = {row["name"]: row["group"] for row in season.rows("standings")}
    assert [home[name] for name in "ABCDEFGHI"] == [1, 2, 3, 3, 2, 1, 1, 2, 3]
    assert [row["name"] for row in organiser.all(f"{season.path}stages/1/standings/?group=2")] == list("BEH")

    season.play()
    assert set(season.lineup(2)) == set("ABCDEF")
    assert all(home[m["a"]] != home[m["b"]] for m in season.rows("matches", 2) if m["round"] == 1)
    assert [(bye["kind"], bye["name"]) for bye in season.rows("byes", 2)] == [("bye", "A"), ("bye", "B")]
    assert season.ranks(2)[:3] == [(1, "A"), (2, "B"), (3, "C")]
    assert {"Final", "Third-place match"} <= {match["title"] for match in season.rows("matches", 2)}

    league = organiser.get(season.path)
    assert (league["overall"], [champion["name"] for champion in league["champions"]]) == (
        "last_stage",
        ["A"],
    )
    assert [row["last_stage"] for row in organiser.all(f"{season.path}standings/")] == 6 * [2] + 3 * [1]


@pytest.mark.parametrize("size", [2, 3, 7])
@pytest.mark.parametrize("format", ["round_robin", SINGLE, DOUBLE, "swiss"])
def test_any_field_from_two_up_plays_to_a_champion(organiser, format, size):
    season = Season(organiser, stages=[{"format": format}]).play(*reversed(ladder("ABCDEFG"[:size])))
    stage = season.stage()
    assert (stage["state"], season.ranks()[0]) == ("finished", (1, "A"))
    assert stage["progress"]["played"] == stage["progress"]["total"] == len(season.rows("matches"))


def test_a_double_elimination_of_eight_has_no_early_rematch(organiser):
    fixtures = Season(organiser, stages=[{"format": DOUBLE}]).play(*ladder("ABCDEFGH")).fixtures()
    assert (len(fixtures), fixtures["L2.1"], fixtures["L2.2"]) == (14, ("CE", "C"), ("DF", "D"))


def test_a_drawn_knockout_match_goes_to_the_better_seed_and_says_so(organiser):
    season = Season(organiser, stages=[{"format": SINGLE}])
    season.enter_guests(sheet("A"), sheet("B"))
    organiser.patch(f"{season.path}stages/1/", {"seeds": ["b"]})
    [match] = season.play().rows("matches")
    assert (match["hp"], match["winner"], match["verdict"]["reason"]) == ([0, 0], "B", "better_seed")
    assert "better seed" in match["verdict"]["message"]


def test_a_swiss_of_five_gives_three_different_byes(organiser):
    season = Season(organiser, stages=[{"format": "swiss", "rounds": 3}]).play(*ladder("ABCDE"))
    assert len({bye["name"] for bye in season.rows("byes")}) == 3
    assert len({pair for pair, _winner in season.fixtures().values()}) == 6


def test_a_field_too_small_for_its_groups_loses_nothing(organiser):
    season = Season(organiser, stages=[{"groups": 2}])
    season.enter_guests(*ladder("ABC"))
    assert "2 groups need at least 4 entrants" in season.lock(1, 409)["detail"]
    organiser.patch(f"{season.path}stages/1/", {"format": "swiss"})
    assert len(season.play().ranks()) == 3


def test_settings_that_cannot_work_are_refused_in_place(organiser):
    def refused(*stages):
        return faults(organiser.post("leagues/", {"slug": "cup", "name": "Cup", "stages": stages}, 400))

    assert refused({"take": 4}) == [("take_on_first_stage", "/stages/0/take")]
    assert refused({}, {"format": SINGLE, "rounds": 3}) == [("not_for_format", "/stages/1/rounds")]


@pytest.fixture
def cut(organiser, owner, rival):
    """A and B go on; the rival's C is next in line."""
    season = Season(organiser, stages=[{}, {"take": 2}, {}])
    a, b, c, d = ladder("ABCD")
    season.owners, season.rivals = season.enter(owner, b), season.enter(rival, c)
    return season.play(a, d)


def test_only_qualifiers_send_sheets_to_a_stage_with_take(cut, owner, rival, auditor):
    cut.submit(owner, cut.owners, ladder("ABCD")[1])
    assert cut.submit(rival, cut.rivals, ladder("ABCD")[2], 409)["code"] == "not_qualified"
    assert cut.enter(auditor, sheet("Late"), 409)["code"] == "not_qualified"


def test_the_next_in_line_takes_a_withdrawn_qualifiers_place_for_good(cut, owner, rival):
    owner.delete(f"{cut.path}entries/{cut.owners['id']}/")
    cut.submit(rival, cut.rivals, ladder("ABCD")[2])
    assert cut.submit(owner, cut.owners, ladder("ABCD")[1], 409)["code"] == "place_taken"
    assert list(cut.play().lineup(2)) == ["A", "C"]


def test_after_a_cut_those_left_behind_return_only_by_sending_a_sheet(cut, rival):
    cut.play().submit(rival, cut.rivals, ladder("ABCD")[2])
    assert list(cut.play().lineup(3)) == ["A", "B", "C"]


def test_a_stages_seeds_can_be_sent_back_after_a_seeded_entry_has_left(organiser, owner):
    season = Season(organiser)
    entry = season.enter(owner, sheet("A"))
    season.enter_guests(sheet("B"))
    organiser.patch(f"{season.path}stages/1/", {"seeds": ["A", "B"]})
    owner.delete(f"{season.path}entries/{entry['id']}/")
    assert organiser.patch(f"{season.path}stages/1/", {"seeds": season.stage()["seeds"]})["seeds"] == ["B"]
