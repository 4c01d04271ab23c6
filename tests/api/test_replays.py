"""Rulings that have a whole stage played again."""

from dataclasses import replace

import pytest

from engine import games
from engine.duel.game import DuelGame
from leagues.matches import repairs
from leagues.matches.services import ruling
from tests.cast import Season, ladder, sheet

OUT = {"kind": "disqualify", "entry": "B", "penalty": "forfeit"}


@pytest.fixture
def season(organiser, owner):
    """A and B went through to a final that has been played; B at Lv2."""
    season = Season(organiser, stages=[{}, {"format": "single_elimination", "take": 2}, {}], use="match")
    a, b, c, d = ladder("ABCD")
    season.b = season.enter(owner, b)
    season.play(a, c, d)
    season.submit(owner, season.b, sheet("B", hp=b["hp"], level=2))
    return season.play()


def test_changing_who_plays_a_locked_stage_needs_the_organisers_word(season):
    assert season.rule(**OUT, status=409)["code"] == "later_stage_locked"
    assert (season.rows("rulings"), season.ranks()[1]) == ([], (2, "B"))
    first, final = season.rule(**OUT, status=200, query="?dry_run=1")["repairs"]
    assert (first["replayed"], final["replayed"]) == (False, True)
    assert {m["name"]: (bool(m["before"]), bool(m["after"])) for m in final["moves"]}.items() >= {
        ("B", (True, False)),
        ("C", (False, True)),
    }


def test_the_later_stage_is_replayed_with_frozen_and_last_revealed_sheets(season, organiser):
    before, [old_final] = season.lineup(2), season.rows("matches", 2)
    season.rule(**OUT, replay_later=True)
    after = season.lineup(2)
    assert (after["A"], after["C"]["sheet"], list(after)) == (
        before["A"],
        season.lineup()["C"]["sheet"],
        ["A", "C"],
    )
    assert season.fixtures(2) == {"W1.1": ("AC", "A")}
    log = organiser.get(f"matches/{old_final['id']}/log/")
    assert (log["verified"], log["verdict"]["reason"], log["hp"]) == (True, "superseded", old_final["hp"])
    assert {row["name"]: row["status"] for row in season.rows("readiness", 3)}.items() >= {
        ("B", "sits_out"),
        ("C", "carries_over"),
    }

    season.rule("undo", undoes=1, replay_later=True)
    assert season.lineup(2) == before
    assert [match["hp"] for match in season.rows("matches", 2)] == [old_final["hp"]]


def test_a_replay_runs_on_through_every_stage_that_it_changes(season):
    season.play()
    assert [repair["stage"] for repair in season.rule(**OUT, replay_later=True)["repairs"]] == [1, 2, 3]
    assert season.ranks(3) == [(1, "A"), (2, "C")]


def test_a_change_of_seeds_alone_leaves_the_later_stage_be(season):
    [repair] = season.rule("overrule", between=["A", "B"], winner="B")["repairs"]
    assert (repair["stage"], list(season.lineup(2))) == (1, ["A", "B"])


def test_a_sheet_sealed_for_the_later_stage_stays_sealed_when_its_entry_comes_through(organiser, owner):
    season = Season(organiser, stages=[{}, {"take": 2}])
    a, b, c = ladder("ABC")
    entry = season.enter(owner, b)
    season.play(a, c).submit(owner, entry, sheet("B", hp=b["hp"], level=2))
    season.rule(**OUT)
    season.play().rule("undo", undoes=1, replay_later=True)
    assert season.lineup(2)["B"]["receipt"] == entry["receipt"]


def test_a_ruling_is_dropped_if_the_league_moves_while_it_is_worked_out(season, monkeypatch):
    def lock_meanwhile(*arguments):
        planned = repairs.plan_repairs(*arguments)
        season.play()
        return planned

    monkeypatch.setattr(ruling, "plan_repairs", lock_meanwhile)
    assert season.rule(**OUT, replay_later=True, status=409)["code"] == "league_moved"
    assert season.rows("rulings") == []


class Reversed(DuelGame):
    """A second rules version, in which the lower HP wins."""

    version = 2

    def play_pairs(self, sheets, pairs, rules):
        scores, lengths = super().play_pairs(sheets, pairs, rules)
        return -scores, lengths

    def replay(self, a, b, rules):
        replay = super().replay(a, b, rules)
        return replace(replay, scores=(-replay.scores[0], -replay.scores[1]))


def test_a_stage_is_replayed_under_a_newer_version_and_old_matches_keep_theirs(organiser, monkeypatch):
    season = Season(organiser).play(*ladder("ABC"))
    old = season.rows("matches")[0]
    monkeypatch.setattr(games, "_VERSIONS", (DuelGame(), Reversed()))
    [repair] = season.rule("replay")["repairs"]
    assert (repair["played"], repair["superseded"], season.stage()["rules_version"]) == (3, 3, 2)
    assert [name for _rank, name in season.ranks()] == list("CBA")
    logs = [organiser.get(f"matches/{match['id']}/log/") for match in (old, season.rows("matches")[0])]
    assert [(log["rules_version"], log["verified"]) for log in logs] == [(1, True), (2, True)]

    season.rule("undo", undoes=1)
    assert ([name for _rank, name in season.ranks()], season.stage()["rules_version"]) == (list("ABC"), 1)
