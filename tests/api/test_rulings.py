import pytest

from tests.cast import Season, faults, ladder, sheet

SINGLE, DOUBLE = {"format": "single_elimination"}, {"format": "double_elimination"}


def points(season):
    return [(row["name"], row["points"]) for row in season.rows("standings")]


def superseded(season, number=1):
    return season.organiser.all(f"{season.path}stages/{number}/matches/?superseded=1")


def everything(season):
    return [season.rows(what) for what in ("standings", "matches", "byes", "lineup")]


@pytest.fixture
def league(organiser):
    return Season(organiser, stages=2).play(*ladder("ABCD"))


@pytest.mark.parametrize(
    ("penalty", "table"),
    [
        ("forfeit", [("A", 9), ("C", 6), ("D", 3), ("B", 0)]),
        ("strike", [("A", 6), ("C", 3), ("D", 0), ("B", 0)]),
    ],
)
def test_a_disqualified_entrys_matches_are_forfeited_or_struck(league, penalty, table):
    before = [(m["id"], m["hp"]) for m in league.rows("matches")]
    league.rule("disqualify", entry="B", penalty=penalty)
    assert points(league) == table
    assert [row["rating"] is None for row in league.rows("standings")] == [False, False, False, True]
    assert [(m["id"], m["hp"]) for m in league.rows("matches")] == before
    assert [row["name"] for row in league.organiser.all(f"{league.path}standings/")] == list("ACDB")


def test_an_overruled_match_keeps_the_engines_result_beside_the_ruling(league):
    match = next(m for m in league.rows("matches") if {m["a"], m["b"]} == {"A", "B"})
    ratings = {row["name"]: row["rating"] for row in league.rows("standings")}
    league.rule("overrule", match=match["id"], winner="B")
    log = league.organiser.get(f"matches/{match['id']}/log/")
    assert (log["hp"], log["verified"], log["winner"], log["verdict"]["reason"]) == (
        match["hp"],
        True,
        "B",
        "overruled",
    )
    assert [(row["name"], row["rating"]) for row in league.rows("standings")[:2]] == [
        ("B", ratings["A"]),
        ("A", ratings["B"]),
    ]
    league.rule("overrule", between=["a", "b"], winner=None)
    assert points(league)[:2] == [("A", 7), ("B", 7)]


def test_a_preview_shows_what_applying_does_and_stores_nothing(organiser):
    season = Season(organiser, stages=[SINGLE]).play(*ladder("ABCD"))
    before = everything(season), season.trail()
    ruling = {"kind": "overrule", "between": ["A", "D"], "winner": "D"}
    preview = season.rule(**ruling, status=200, query="?dry_run=1")
    assert (everything(season), season.trail(), season.rows("rulings")) == (*before, [])
    assert season.rule(**ruling)["repairs"] == preview["repairs"]
    [repair] = preview["repairs"]
    assert (repair["played"], repair["superseded"]) == (1, 1)
    assert {m["name"]: (m["before"]["rank"], m["after"]["rank"]) for m in repair["moves"]} == {
        "B": (2, 1),
        "D": (3, 2),
        "A": (1, 3),
    }


@pytest.mark.parametrize("plan", [{}, {"format": "swiss"}, SINGLE, DOUBLE], ids=str)
@pytest.mark.parametrize(
    "ruling",
    [
        {"kind": "disqualify", "entry": "A", "penalty": "forfeit"},
        {"kind": "overrule", "between": ["A", "B"], "winner": "B"},
    ],
    ids=lambda ruling: ruling["kind"],
)
def test_undoing_a_ruling_restores_everything(organiser, plan, ruling):
    season = Season(organiser, stages=[plan]).play(*ladder("ABCDE"))
    before = everything(season)
    if "between" in ruling:
        ruling = ruling | {"round": next(m["round"] for m in before[1] if {m["a"], m["b"]} == {"A", "B"})}
    season.rule(**ruling)
    assert everything(season) != before
    season.rule("undo", undoes=1)
    assert everything(season) == before
    assert [each["kind"] for each in season.rows("rulings")] == [ruling["kind"], "undo"]
    assert season.rule("undo", undoes=1, status=409)["code"] == "not_in_force"


def test_a_changed_semi_final_replays_the_final_and_keeps_the_old_one(organiser):
    season = Season(organiser, stages=[SINGLE]).play(*ladder("ACDB"))
    assert season.fixtures()["W2.1"] == ("AC", "A")
    season.rule("overrule", between=["A", "B"], winner="B")
    assert season.fixtures()["W2.1"] == ("BC", "C")
    [old] = superseded(season)
    assert (old["winner"], old["generation"], old["verdict"]["reason"]) == ("A", 1, "superseded")
    assert organiser.get(f"matches/{old['id']}/log/")["verified"]
    assert [champion["name"] for champion in organiser.get(season.path)["champions"]] == ["C"]


def test_one_first_round_result_of_sixteen_replays_only_its_three_dependants(organiser):
    season = Season(organiser, stages=[SINGLE], rules={"budget": 18})
    season.enter_guests(*ladder("ABCDEFGHIJKLMNOP"))
    organiser.patch(f"{season.path}stages/1/", {"seeds": list("ACDEFGHIJKLMNOPB")})
    before = {match["id"] for match in season.play().rows("matches")}
    season.rule("overrule", between=["A", "B"], winner="B")
    assert len(before & {match["id"] for match in season.rows("matches")}) == 1 + 11
    assert [match["code"] for match in superseded(season)] == ["W2.1", "W3.1", "W4.1"]


def test_disqualifying_seed_four_of_a_double_elimination_is_one_action(organiser):
    season = Season(organiser, stages=[DOUBLE])
    season.enter_guests(*ladder("DBCA"))
    organiser.patch(f"{season.path}stages/1/", {"seeds": list("ABCD")})
    season.play().rule("disqualify", entry="D", penalty="forfeit")
    assert season.fixtures()["W1.1"] == ("AD", "A")
    assert [(b["code"], b["kind"], b["name"], b["absent"]) for b in season.rows("byes")] == [
        ("L1.1", "walkover", "C", ["D"])
    ]
    assert season.ranks()[-1] == (4, "D")


def test_a_tie_at_the_cut_is_told_and_can_be_broken_before_the_lock(organiser):
    season = Season(organiser, stages=[{}, {"take": 2}]).play(sheet("A", hp=30), sheet("B"), sheet("C"))
    assert [(row["rank"], row["tied"]) for row in season.rows("standings")] == [
        (1, False),
        (2, True),
        (2, True),
    ]
    [notice] = season.stage(2)["notices"]
    assert (notice["code"], "the better seed goes on: B." in notice["message"]) == ("tie_at_the_cut", True)
    assert faults(season.rule("break_tie", entries=["C", "A"], status=400)) == [("not_a_tie", "/entries")]
    season.rule("break_tie", entries=["C", "B"])
    assert [(row["rank"], row["name"], row["decided_by"]) for row in season.rows("standings")[1:]] == [
        (2, "C", "ruling"),
        (3, "B", "ruling"),
    ]
    assert (season.stage(2)["notices"], list(season.play().lineup(2))) == ([], ["A", "C"])


def test_a_tie_between_groups_can_be_broken_too(organiser):
    season = Season(organiser, stages=[{"groups": 2, "criteria": ["points"]}, {"take": 3}]).play(
        *ladder("ABCD")
    )
    season.rule("break_tie", entries=["D", "C"])
    assert list(season.play().lineup(2)) == ["A", "B", "D"]


def test_a_ruling_takes_unlocks_from_nobody_but_the_disqualified(organiser):
    season = Season(organiser, stages=[SINGLE, {}], use="match")
    entries = dict(zip("ABCD", season.enter_guests(*ladder("ABCD")), strict=True))

    def unlocked():
        return [season.usage(entry)["attack"]["unlocked_level"] for entry in entries.values()]

    season.play()
    assert unlocked() == [3, 3, 2, 2]
    season.rule("overrule", between=["A", "D"], winner="D")
    assert unlocked() == [3, 3, 2, 3]
    season.rule("disqualify", entry="B", penalty="strike")
    assert unlocked() == [3, 1, 3, 3]
    season.rule("undo", undoes=2)
    assert unlocked() == [3, 3, 3, 3]


@pytest.mark.parametrize(
    ("ruling", "status", "fault"),
    [
        ({"kind": "disqualify", "entry": "A", "penalty": "strike", "reason": " "}, 400, ("blank", "/reason")),
        ({"kind": "disqualify", "entry": "A"}, 400, ("required", "/penalty")),
        ({"kind": "disqualify", "entry": "Z", "penalty": "strike"}, 400, ("no_such_entry", "/entry")),
        ({"kind": "overrule", "between": ["A", "B"], "winner": "C"}, 400, ("not_in_match", "/winner")),
        ({"kind": "overrule", "match": 1, "winner": "A"}, 400, ("no_such_match", "/match")),
        ({"kind": "undo", "undoes": 1, "entry": "A"}, 400, ("not_for_kind", "/entry")),
        ({"kind": "replay"}, 409, ("no_newer_rules", "/rules_version")),
        ({"kind": "replay", "number": 2}, 409, ("stage_not_finished", "")),
    ],
)
def test_an_unsound_ruling_is_refused(league, ruling, status, fault):
    assert faults(league.rule(**ruling, status=status)) == [fault]
    assert league.rows("rulings") == []


def test_only_organisers_rule_or_preview(league, rival):
    for query in ("", "?dry_run=1"):
        rival.post(
            f"{league.path}stages/1/rulings/{query}", {"kind": "undo", "undoes": 1, "reason": "Mine."}, 403
        )


def test_a_tie_of_whole_groups_goes_in_the_order_ruled(organiser):
    season = Season(organiser, stages=[{"groups": 2}, {"take": 2}]).play(*map(sheet, "ABCD"))
    season.rule("break_tie", entries=list("ADBC"))
    assert (season.stage(2)["notices"], list(season.play().lineup(2))) == ([], ["A", "D"])


def test_a_knockout_match_that_is_ruled_drawn_says_both_things(organiser):
    season = Season(organiser, stages=[SINGLE]).play(*reversed(ladder("AB")))
    season.rule("overrule", between=["A", "B"], winner=None)
    [match] = season.rows("matches")
    assert (match["winner"], match["verdict"]["reason"]) == ("B", "ruled_draw")
