"""Taking back the latest lock."""

import pytest

from engine.proof.differences import Mismatch
from engine.proof.saved import check_receipts
from leagues.matches.models import Match
from leagues.matches.services import void
from leagues.matches.services.lock import lock_stage
from leagues.seasons.models import FormerSheet, Stage, UseCount, Void
from tests.api.world import undone
from tests.cast import PASSWORD, Season, faults, ladder, mech_season, sheet, squads
from tests.leagues.matches.test_matchdays import FORMATS, agrees, pairs, play_out, weekly
from tests.leagues.proof.test_bundles import verified


def test_a_stage_opens_again_and_its_voided_results_stay_on_the_record(organiser, owner):
    season = Season(organiser, stages=2)
    a, _b = season.enter_guests(*ladder("AB"))
    [voided] = season.play().rows("matches")
    stage = season.void()
    assert (stage["state"], stage["locked_at"], stage["entrants"]) == ("open", None, 0)
    assert [(each["matchday"], each["reason"]) for each in stage["voids"]] == [(1, "Too soon.")]
    assert "public" in next(each["message"] for each in stage["notices"] if each["code"] == "lock_voided")
    assert season.stage(2)["state"] == "waiting"
    assert season.rows("standings") == season.rows("matches") == season.rows("lineup") == []
    assert organiser.all(f"{season.path}standings/") == []
    assert season.usage(a)["attack"]["uses"] == 0
    verified(season)

    organiser.patch(season.path, {"rules": {"turn_limit": 2}})
    organiser.patch(f"{season.path}stages/1/", {"format": "single_elimination"})
    season.enter(owner, sheet("Late", hp=40))
    season.submit(organiser, a, sheet("A", "smash"))
    assert season.play().stage()["entrants"] == 3
    [kept] = season.listed("matches/?superseded=true")
    assert kept == voided | {"verdict": kept["verdict"]}
    log = organiser.get(f"matches/{voided['id']}/log/")
    assert (log["verified"], log["verdict"]["reason"], log["sheets"][0]) == (True, "voided", a["sheet"])
    assert verified(season).matches == 3
    assert agrees(season)


def test_a_void_is_worked_out_before_the_leagues_lock_and_again_if_the_league_moves(organiser, monkeypatch):
    season, steps = weekly(organiser, "ABCD").play().play(), []
    lock, load = void.league_lock, void.load_whole_season
    monkeypatch.setattr(void, "load_whole_season", lambda *a, **k: steps.append("load") or load(*a, **k))

    def steps_if(meanwhile):
        steps.clear()
        monkeypatch.setattr(void, "league_lock", lambda pk: [meanwhile(), steps.append("lock")] and lock(pk))
        season.void()
        verified(season)
        return steps

    with undone():
        assert steps_if(lambda: season.submit(organiser, season.entries["A"], sheet("A"))) == ["load", "lock"]
    ruling = {"entry": "A", "penalty": "forfeit"}
    assert steps_if(lambda: season.rule("disqualify", **ruling)) == ["load", "lock", "load"]
    assert season.rows("standings")[-1]["disqualified"]


@pytest.mark.parametrize("format", FORMATS)
def test_a_voided_matchday_is_as_if_it_had_never_locked(organiser, format):
    season = weekly(organiser, "ABCDEFG", {"levels": "automatic"}, format=format).play()

    def shown():
        lists = [season.rows(what) for what in ("standings", "matches", "fixtures", "lineup", "byes")]
        return lists, season.stage()["progress"], season.usage(season.entries["A"])

    before = shown()
    season.play().void()
    assert (shown(), season.stage()["matchday"]["number"]) == (before, 2)
    never = play_out(weekly(organiser, "ABCDEFG", {"levels": "automatic", "slug": "never"}, format=format))
    assert (play_out(season).fixtures(), season.points()) == (never.fixtures(), never.points())
    logs = [
        organiser.get(f"matches/{pk}/log/")
        for pk in Match.objects.filter(round=2).values_list("pk", flat=True)
    ]
    assert all(log["verified"] for log in logs)
    assert agrees(season)


@pytest.mark.parametrize("format", ["round_robin", "swiss", "double_elimination"])
def test_late_voids_keep_the_earlier_matchdays_that_they_do_not_load(organiser, format, monkeypatch):
    rounds = {"rounds": 6} if format == "swiss" else {}
    season = weekly(organiser, "ABCDEFG", {"levels": "automatic"}, format=format, **rounds).play().play()
    season.rule("disqualify", entry="B", penalty="forfeit")

    def stored():
        uses = UseCount.objects.values_list("place", "matchday", "label", "firings", "matches")
        return sorted(uses), season.rows("standings"), season.rows("lineup")

    after_two, after_three = stored(), season.play() and stored()
    loads, load = [], void.load_whole_season
    monkeypatch.setattr(
        void, "load_whole_season", lambda *a, **k: loads.append(k["going_back"]) or load(*a, **k)
    )
    for _time in range(2):
        season.play().void()
        assert stored() == after_three
    season.void(matchday=3)
    assert (stored(), list(map(bool, loads))) == (after_two, [True] * 3)
    verified(play_out(season))


def test_asking_twice_voids_one_lock_and_going_further_back_must_be_named(organiser):
    season = weekly(organiser).play().play()
    assert season.void(status=409, matchday=1)["code"] == "not_the_latest_lock"
    season.void()
    assert season.void(status=409)["code"] == "already_voided"
    assert season.void(matchday=1)["matchday"]["number"] == 1
    assert season.void(status=409)["code"] == "stage_not_locked"
    assert verified(play_out(season)).matches == 4 + 6
    assert agrees(season)


def test_only_the_latest_lock_that_has_been_played_can_be_voided_and_only_for_a_reason(organiser):
    season = Season(organiser, stages=2).play(*ladder("AB"))
    assert faults(organiser.post(f"{season.path}stages/1/void/", {}, 400)) == [("required", "/reason")]
    lock_stage(stage=Stage.objects.get(number=2), actor=organiser.actor)
    assert season.void(1, 409)["code"] == "not_the_latest_lock"
    assert season.void(2, 409)["code"] == "stage_playing"


def test_voiding_the_last_lock_takes_the_title_back(organiser):
    season = play_out(weekly(organiser))
    assert (season.void()["finished_at"], organiser.get(season.path)["champions"]) == (None, [])
    verified(season)


def test_a_sheet_for_the_next_matchday_waits_for_it_and_its_owner_hears_if_it_is_illegal(organiser, owner):
    season = Season(organiser, stages=[{"rounds_per_matchday": 1}])
    first = season.enter(owner, sheet("Ash"))
    waiting = season.play(*ladder("BCD")).submit(owner, first, sheet("Ash", level=2))
    season.void()
    path = f"{season.path}entries/{first['id']}/sheet/"
    assert owner.get(path)["receipt"] == first["receipt"]
    assert season.play().lineup()["Ash"]["receipt"] == first["receipt"]
    assert owner.get(path)["receipt"] == waiting["receipt"]

    season.void()
    other = season.submit(owner, first, sheet("Ash", "smash"))
    assert season.play().lineup()["Ash"]["receipt"] == other["receipt"]
    assert owner.get(season.path)["notices"][0]["code"] == "sheet_illegal"
    assert waiting["salt"] not in str(verified(season).bundle)
    assert "when a lock was voided" in check_receipts(verified(season), [first, other, waiting])[0]


def test_rulings_that_rest_on_the_lock_are_undone_and_others_stand(organiser):
    season = weekly(organiser).play().play()
    season.rule("overrule", between=["A", "D"], winner="D")
    season.rule("overrule", between=["A", "B"], winner="B")
    season.void()
    assert [(each["kind"], each["details"].get("undoes")) for each in season.rows("rulings")][2:] == [
        ("undo", 2)
    ]
    assert dict(play_out(season).points()) == {"A": 6, "B": 6, "C": 3, "D": 3}


def test_one_who_joined_at_the_voided_lock_is_unseated_and_joins_again(organiser, owner):
    season = weekly(organiser, "ABCDE", format="swiss").play()
    season.enter(owner, sheet("Z", hp=40))
    announced = pairs(season, 2)
    assert season.play().void()["entrants"] == len(season.rows("standings")) == 5
    assert pairs(season, 2) == announced
    assert dict(play_out(season).points())["Z"] == 6
    assert agrees(season)


def test_dice_are_committed_afresh(organiser):
    season = mech_season(organiser).play(*squads(2))
    old, [match] = season.stage()["dice"], season.rows("matches")
    new = season.void()["dice"]
    assert (new["secret"], new["commitment"] == old["commitment"]) == (None, False)
    assert season.play().rows("matches")[0]["seed"] != match["seed"]
    log = organiser.get(f"matches/{match['id']}/log/")
    assert (log["seed"], log["verified"]) == (match["seed"], True)
    assert agrees(season)


def test_an_account_that_was_deleted_after_the_end_does_not_play_again(organiser, owner):
    season = Season(organiser)
    season.enter(owner, sheet("Gone"))
    season.play(*ladder("AB"))
    owner.post("me/delete/", {"password": PASSWORD})
    season.void()
    assert season.play().lineup().keys() == {"A", "B"}
    verified(season)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Void.objects.update(reason="Another."),
        lambda: FormerSheet.objects.exclude(void=None).update(sheet=sheet("X")),
        lambda: FormerSheet.objects.filter(void=None).update(sheet=sheet("X")),
        lambda: Match.objects.filter(round=2, generation=1).update(score_a=99),
        lambda: Stage.objects.update(missed=[[0, 1, 1]]),
        lambda: Stage.objects.get().standings.update(form="WWWWW"),
        lambda: Stage.objects.get().matchdays.filter(number=1).delete(),
    ],
)
def test_what_matchdays_and_voids_store_is_in_the_proof(organiser, tamper):
    season = weekly(organiser).play().play()
    season.void()
    verified(season.play())
    tamper()
    with pytest.raises(Mismatch):
        verified(season)


def test_one_who_joined_at_the_voided_lock_stays_disqualified(organiser, owner):
    season = weekly(organiser, "ABCDE", format="swiss").play()
    entry = season.enter(owner, sheet("Z", hp=40))
    season.play().rule("disqualify", entry="Z", penalty="forfeit", scope="stage")
    season.void()
    assert "Z" not in season.play().lineup()
    verified(season)
    season.rule("undo", undoes=1)
    season.submit(owner, entry, sheet("Z", hp=40))
    assert "Z" in season.play().lineup()
    assert agrees(season)
