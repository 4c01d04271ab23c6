from tests.cast import Season, ladder, sheet


def test_each_row_says_what_placed_it_and_its_shares_add_up(organiser):
    season = Season(organiser, stages=[{"points": [1, 1, 1], "criteria": ["points", "hp_difference"]}])
    rows = season.play(*ladder("ABC")).rows("standings")
    assert [(row["name"], row["decided_by"], row["values"]["hp_difference"]) for row in rows] == [
        ("A", "hp_difference", 15),
        ("B", "hp_difference", 0),
        ("C", "hp_difference", -15),
    ]
    points, difference = organiser.get(f"{season.path}stages/1/standings/{rows[0]['entry']}/")["explanation"]
    assert (points["figure"], points["level"], difference["figure"]) == (2, 3, 15)
    assert {share["opponent"]: share["value"] for share in difference["shares"]} == {"B": 5, "C": 10}


def test_stage_points_add_up_and_a_missed_stage_scores_nothing(organiser):
    a, b, c = ladder("ABC")
    season = Season(organiser, stages=3).play(b, c)
    assert organiser.get(season.path)["champions"] == []
    season.play().play(a)
    overall = organiser.all(f"{season.path}standings/")
    assert [(row["name"], row["points"], row["stage_points"]) for row in overall] == [
        ("B", 9, [3, 3, 3]),
        ("A", 6, [None, None, 6]),
        ("C", 0, [0, 0, 0]),
    ]
    assert [champion["name"] for champion in organiser.get(season.path)["champions"]] == ["B"]


def test_the_organiser_may_choose_the_last_stage_instead(organiser):
    a, b, c = ladder("ABC")
    season = Season(organiser, stages=3, overall="last_stage").play(b, c).play().play(a)
    assert [champion["name"] for champion in organiser.get(season.path)["champions"]] == ["A"]


def test_matches_between_one_owners_entries_score_nothing(organiser, owner):
    season = Season(organiser, entries_per_player=2)
    a, b, c = ladder("ABC")
    season.enter(owner, a)
    season.enter(owner, c)
    season.play(b)
    assert [(row["name"], row["points"]) for row in season.rows("standings")] == [
        ("A", 3),
        ("B", 3),
        ("C", 0),
    ]
    [own] = [match["verdict"] for match in season.rows("matches") if match["verdict"]]
    assert (own["reason"], own["counts"]) == ("same_owner", False)


def test_each_group_gets_ratings_and_skill_statistics(organiser):
    season = Season(organiser, stages=[{"groups": 2}])
    season.play(*ladder("ABC"), sheet("D", "guard"))
    ratings = {row["name"]: row["rating"] for row in season.rows("standings")}
    assert 0 < ratings["A"] == -ratings["D"] < 100  # A is unbeaten.
    first, second = organiser.get(f"{season.path}stages/1/statistics/")["groups"]
    assert [(s["skill"], s["picks"], s["mean_level"], s["mean_points"]) for s in first["skills"]] == [
        ("attack", 1, 1, 3),
        ("guard", 1, 1, 0),
    ]
    assert [(s["skill"], s["picks"]) for s in second["skills"]] == [("attack", 2)]
