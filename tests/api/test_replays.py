"""Rulings that have a whole stage played again."""

import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from engine.duel.game import DuelGame
from engine.logs import ShortLog
from leagues.matches.services import ruling
from leagues.matches.services.ruling import _work_out as work_out
from leagues.seasons.models import Entry
from leagues.seasons.services.entries import withdraw
from tests.cast import Season, ladder, offer, sheet
from tests.proving import verified

OUT = {"kind": "disqualify", "entry": "B", "penalty": "forfeit"}


@pytest.fixture(autouse=True)
def _the_bundle_still_verifies(organiser, monkeypatch):
    """Asks for monkeypatch so that a second rules version outlasts it."""
    yield
    verified(SimpleNamespace(organiser=organiser, path="leagues/cup/"))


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
        planned = work_out(*arguments)
        season.play()
        return planned

    monkeypatch.setattr(ruling, "_work_out", lock_meanwhile)
    assert season.rule(**OUT, replay_later=True, status=409)["code"] == "league_moved"
    assert season.rows("rulings") == []


def test_a_ruling_is_dropped_if_the_entry_that_it_brings_through_leaves_meanwhile(season, monkeypatch):
    """Stored, it would contradict the trail, and the league's bundle would never verify again."""

    def withdraw_meanwhile(*arguments):
        planned = work_out(*arguments)
        withdraw(entry=Entry.objects.get(name="C"), actor=season.organiser.actor)
        return planned

    monkeypatch.setattr(ruling, "_work_out", withdraw_meanwhile)
    assert season.rule(**OUT, replay_later=True, status=409)["code"] == "league_moved"


class Reversed(DuelGame):
    """A second rules version, in which the lower HP wins."""

    def __init__(self):
        super().__init__(version=2)

    def play_pairs(self, sheets, pairs, rules, seeds=None):
        scores, lengths, wear = super().play_pairs(sheets, pairs, rules)
        return -scores, lengths, wear

    def replay(self, a, b, rules, seed=None):
        replay = super().replay(a, b, rules)
        return replace(replay, scores=(-replay.scores[0], -replay.scores[1]))

    def log(self, a, b, rules, seed=None):
        return ShortLog(self.replay(a, b, rules))


def test_a_stage_is_replayed_under_a_newer_version_and_old_matches_keep_theirs(organiser, monkeypatch):
    season = Season(organiser).play(*ladder("ABC"))
    old = season.rows("matches")[0]
    offer(monkeypatch, DuelGame(), Reversed())
    [repair] = season.rule("replay")["repairs"]
    assert (repair["played"], repair["superseded"], season.stage()["rules_version"]) == (3, 3, 2)
    assert [name for _rank, name in season.ranks()] == list("CBA")
    logs = [organiser.get(f"matches/{match['id']}/log/") for match in (old, season.rows("matches")[0])]
    assert [(log["rules_version"], log["verified"]) for log in logs] == [(1, True), (2, True)]

    season.rule("undo", undoes=1)
    assert ([name for _rank, name in season.ranks()], season.stage()["rules_version"]) == (list("ABC"), 1)


@pytest.mark.parametrize("seed", [4, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (5, 12, 14))])
def test_undoing_rulings_in_any_order_restores_the_league(organiser, seed):
    chance = random.Random(seed)
    formats = [{}, {"format": "swiss"}, {"format": "single_elimination"}, {"format": "double_elimination"}]
    stages = [
        chance.choice([*formats, {"groups": 2}]),
        chance.choice(formats) | {"take": 4},
        chance.choice(formats),
    ]
    season = Season(organiser, stages=stages, levels="automatic")
    season.play(*(sheet(name, hp=chance.choice([10, 15, 20])) for name in "ABCDEFG")).play().play()

    def state():
        return [(season.ranks(n), season.fixtures(n), season.rows("absences", n)) for n in (1, 2, 3)]

    before, made = state(), []
    for name in chance.sample(list(season.lineup(2)), 2):
        number = chance.choice([1, 1, 2])
        match = chance.choice([m for m in season.rows("matches", number) if not m["verdict"]])
        loser = match["a"] if match["winner"] == match["b"] else match["b"]
        made.append(
            (number, season.rule("overrule", number, match=match["id"], winner=loser, replay_later=True))
        )
        made.append((1, season.rule("disqualify", entry=name, penalty="strike", replay_later=True)))
    assert state() != before
    for number, reply in chance.sample(made, len(made)):
        season.rule("undo", number, undoes=reply["ruling"]["number"], replay_later=True)
    assert state() == before


def test_undoing_a_replay_brings_back_the_seeds_of_the_lock(organiser):
    season = Season(organiser, stages=[{}, {"format": "single_elimination", "take": 2}])
    season.play(sheet("A"), sheet("B"), sheet("C", hp=5)).play()
    season.rule("overrule", between=["A", "B"], winner="B")
    season.rule("disqualify", entry="A", penalty="strike", replay_later=True)
    season.rule("undo", undoes=2, replay_later=True)
    season.rule("undo", undoes=1)
    assert season.ranks(2) == [(1, "A"), (2, "B")]


def test_an_overrule_follows_its_pair_through_a_replayed_round_robin(organiser):
    season = Season(organiser, stages=[{}, {"take": 4}]).play(*ladder("ABCDE")).play()
    season.rule("overrule", 2, between=["B", "C"], winner="C")
    season.rule("disqualify", entry="A", penalty="strike", replay_later=True)
    assert season.ranks(2)[:2] == [(1, "C"), (2, "B")]


def test_an_entry_ruled_out_of_a_cut_leaves_the_next_stage_though_it_sent_a_sheet(season, owner):
    season.submit(owner, season.b, sheet("B", hp=15))
    season.play().rule(**OUT, replay_later=True)
    assert list(season.lineup(3)) == ["A", "C"]


@pytest.mark.parametrize("once_through", [False, True])
def test_a_rejected_entry_is_not_brought_through(season, organiser, once_through):
    if once_through:
        season.rule(**OUT, replay_later=True)
        season.rule("undo", undoes=1, replay_later=True)
    organiser.post(
        f"{season.path}entries/{season.lineup()['C']['entry']}/reject/", {"reason": "Left the club."}
    )
    season.rule(**OUT, replay_later=True)
    assert list(season.lineup(2)) == ["A", "D"]


def test_a_replay_counts_towards_the_quota(season, settings):
    settings.MATCH_QUOTA = 6 + 1 + 6  # Played, played and to come.
    assert season.rule(**OUT, scope="stage", replay_later=True, status=409)["code"] == "match_quota"
    assert (season.rows("rulings"), list(season.lineup(2))) == ([], ["A", "B"])


def test_being_brought_through_a_richer_stage_leaves_an_entrys_new_points_to_spend(organiser, owner):
    season = Season(organiser, stages=[{}, {"take": 2, "budget": 15}, {}])
    a, b, c = ladder("ABC")
    entry = season.enter(owner, c)
    season.play(a, b).play().submit(owner, entry, sheet("C", hp=30))
    season.rule(**OUT, replay_later=True)
    assert season.play().lineup(3)["C"]["sheet"]["hp"] == 30


def test_an_absence_that_a_replay_brought_goes_with_it(organiser):
    season = Season(organiser, stages=[{}, {"take": 3}]).play(*ladder("ABC"), sheet("D", "guard", hp=5))
    organiser.patch(season.path, {"rules": {"banned": ["guard"]}})
    season.play().rule(**OUT, replay_later=True)
    assert [(row["name"], row["reason"]) for row in season.rows("absences", 2)] == [("D", "illegal_sheet")]
    season.rule("undo", undoes=1, replay_later=True)
    assert season.rows("absences", 2) == []


def test_undoing_a_disqualification_restores_uses_even_after_a_replay_left_the_entry_out(season):
    before = season.usage(season.b)
    season.rule(**OUT, number=2)
    season.rule("overrule", between=["B", "C"], winner="C", replay_later=True)
    season.rule("undo", 2, undoes=1)
    assert season.usage(season.b) == before
