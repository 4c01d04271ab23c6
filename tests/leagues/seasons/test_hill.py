"""A stage that repeats: who plays it, when it locks, and what it remembers."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from leagues.matches.models import Listener
from leagues.seasons.models import Repeat, Stage
from leagues.seasons.services import eligibility
from leagues.seasons.services import hill as upkeep
from tests.cast import PASSWORD, Season, faults, mech_season, sheet, squads, sweep_seasons, workers_running
from tests.hills import Hill, fighter
from tests.leagues.seasons.test_claims import browser
from tests.proving import report, verified

NOON = datetime(2030, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def hill(organiser):
    return Hill(organiser)


@pytest.fixture
def clock():
    with time_machine.travel(NOON, tick=False) as travelling:
        yield travelling


@pytest.fixture
def short_memory(monkeypatch):
    monkeypatch.setattr(upkeep, "RECENT_REPEATS", 2)


def sweep(clock, **later):
    clock.shift(timedelta(**later))
    with workers_running():
        sweep_seasons()


def causes(hill):
    return [each["details"]["cause"] for each in hill.trail() if each["action"] == "stage.put_off"]


# Who plays


def test_all_play_the_first_stage_and_another_like_it_opens(hill):
    assert list(hill.lineup()) == ["Ash", "Birch", "Cedar", "Damson"]
    assert hill.ages() == [("Ash", 1), ("Birch", 1), ("Cedar", 1)]
    coming = hill.stage(2)
    assert [coming[key] for key in ("name", "state", "repeat", "take")] == ["Stage 2", "open", True, 3]
    assert hill.organiser.get(hill.path)["champions"] == []


def test_a_repeat_is_played_by_the_holders_and_every_challenger(hill):
    hill.enter_guests(fighter("Elm", 18), fighter("Fir", 2))
    hill.play()
    assert list(hill.lineup(2)) == ["Ash", "Birch", "Cedar", "Elm", "Fir"]
    assert hill.ages() == [("Ash", 2), ("Elm", 1), ("Birch", 2)]
    assert hill.knockouts() == [("Elm", "Cedar", 1)]
    assert [each["name"] for each in hill.now()["latest"]["repelled"]] == ["Fir"]
    assert hill.rows("absences", 2) == []
    assert [row["last_stage"] for row in hill.organiser.all(f"{hill.path}standings/")] == [2] * 5
    assert len(verified(hill).season.stages) == 3


def test_one_that_fell_off_challenges_again_with_any_build_but_a_holder_keeps_its_own(hill):
    refused = hill.submit(hill.organiser, hill.entries["Cedar"], fighter("Cedar", 30), 400)
    assert refused["errors"][0]["code"] == "build_grew"
    hill.challenge("Damson", 30)
    assert hill.ages() == [("Damson", 1), ("Ash", 2), ("Birch", 2)]
    assert verified(hill)


@pytest.mark.parametrize("was_revealed", [False, True])
@pytest.mark.parametrize("is_before_the_lock", [True, False])
def test_a_hill_verifies_when_a_returning_challenger_deletes_their_account(
    hill, rival, was_revealed, is_before_the_lock
):
    entry = hill.enter(rival, fighter("Elm", 2))
    hill.play().challenge("Gum", 2).submit(rival, entry, fighter("Elm", 3))
    if was_revealed:
        hill.play().void(4)
        hill.submit(rival, entry, fighter("Elm", 4))
    rival.delete(f"{hill.path}entries/{entry['id']}/")
    if not is_before_the_lock:
        hill.challenge("Fir", 30)
    rival.post("me/delete/", {"password": PASSWORD})
    if is_before_the_lock:
        hill.challenge("Fir", 30)
    is_listed = was_revealed or not is_before_the_lock
    assert [each["reason"] for each in hill.rows("absences", 4)] == ["withdrawn"] * is_listed
    assert verified(hill)
    hill.rule("disqualify", 2, entry="Ash", penalty="forfeit", replay_later=True)
    assert verified(hill)


def test_a_holder_keeps_the_last_place_in_a_tie(organiser):
    hill = Hill(organiser, {"criteria": ["points"], "points": [1, 1, 1]}).challenge("Elm", 30)
    assert [name for name, _age in hill.ages()] == ["Ash", "Birch", "Cedar"]


def test_the_longest_reign_outlasts_its_king(hill):
    hill.challenge("Elm", 2).challenge("Fir", 3).challenge("Gum", 30).challenge("Haw", 4)
    now = hill.now()
    assert (now["repeats"], now["latest"]["king"]["name"], now["latest"]["reign"]) == (5, "Gum", 2)
    longest = now["longest_reign"]
    assert (longest["king"]["name"], longest["reign"], longest["until"]) == ("Ash", 3, 3)
    listed = hill.organiser.all(f"{hill.path}hill/repeats/?limit=2")
    assert [each["stage"] for each in listed] == [5, 4, 3, 2, 1]


def test_a_hill_can_follow_other_stages_and_all_play_its_first(organiser):
    hill = Hill(organiser, {"name": "Peak", "budget": 50}, earlier=[{}]).challenge("Elm", 18)
    assert (len(hill.lineup(2)), hill.now()["repeats"]) == (4, 2)
    assert (hill.stage(4)["name"], hill.stage(4)["rules"]["budget"]) == ("Peak 4", 50)
    assert verified(hill)


def test_skills_level_up_from_repeat_to_repeat(organiser):
    hill = Hill(organiser, levels="automatic").challenge("Elm", 2).challenge("Fir", 3)
    levels = {name: place["sheet"]["skills"][0]["level"] for name, place in hill.lineup(3).items()}
    assert levels == {"Ash": 3, "Birch": 3, "Cedar": 3, "Fir": 1}


def test_a_squad_that_fell_off_may_be_rebuilt(organiser):
    season = mech_season(organiser, [{"repeat": True, "take": 2}])
    *first, other = squads(4)
    entries = {entry["name"]: entry for entry in season.enter_guests(*first)}
    *_best, (_rank, last) = season.play().ranks()
    season.submit(organiser, entries[last], other | {"name": last})
    assert season.play().lineup(2)[last]["sheet"]["mechs"] == other["mechs"]
    assert verified(season)
    assert report(season, 2)["state"] == "agrees"


@pytest.mark.parametrize("path", ["entries/{id}/", "stages/2/"])
def test_a_holder_that_a_repeat_went_on_without_is_off_and_may_bring_any_build(hill, path):
    path = hill.path + path.format(**hill.entries["Cedar"])
    hill.organiser.delete(path) if "entries" in path else hill.organiser.patch(path, {"take": 2})
    assert (None, "Cedar", 1) in hill.play().knockouts()
    assert hill.challenge("Cedar", 30).ages()[0] == ("Cedar", 1)
    assert verified(hill)


# Settings


@pytest.mark.parametrize(
    ("stages", "fault"),
    [
        ([{"repeat": True}, {}], ("repeat_not_last", "/stages/0/repeat")),
        ([{"repeat": True}, {"repeat": True}], ("repeat_not_last", "/stages/0/repeat")),
        (
            [{"repeat": True, "rounds_per_matchday": 1}],
            ("repeats_whole", "/stages/0/rounds_per_matchday"),
        ),
        ([{"repeat": True, "groups": 2, "take": 2}], ("take_too_few", "/stages/0/take")),
        ([{"repeat": False, "take": 2}], ("take_on_first_stage", "/stages/0/take")),
    ],
)
def test_only_a_last_stage_of_one_lock_repeats(organiser, stages, fault):
    assert faults(organiser.post("leagues/", {"slug": "cup", "name": "Cup", "stages": stages}, 400)) == [
        fault
    ]


def test_a_hill_ends_when_its_open_repeat_is_removed_and_can_go_on_again(hill):
    organiser = hill.organiser
    assert organiser.post(f"{hill.path}stages/", {}, 409)["code"] == "repeat_not_last"
    assert (
        organiser.patch(f"{hill.path}stages/2/", {"repeat": False, "take": 2}, 409)["code"] == "is_a_repeat"
    )
    organiser.delete(f"{hill.path}stages/2/")
    assert [each["name"] for each in organiser.get(hill.path)["champions"]] == ["Ash"]
    organiser.post(f"{hill.path}stages/", {"repeat": True, "take": 2})
    assert hill.challenge("Elm", 18).ages() == [("Ash", 2), ("Elm", 1)]
    assert verified(hill)


def test_a_copy_of_a_hill_has_one_stage_with_its_latest_settings(hill):
    hill.challenge("Elm", 2).organiser.patch(f"{hill.path}stages/3/", {"take": 2})
    [stage] = hill.organiser.post(f"{hill.path}copy/", {"slug": "next"})["stages"]
    assert (stage["name"], stage["repeat"], stage["take"]) == ("Stage 1", True, 2)


def test_a_league_that_does_not_repeat_has_no_hill(organiser):
    assert organiser.get(f"{Season(organiser).path}hill/", 404)["code"] == "no_hill"


# Copies


def test_a_copy_of_a_holder_is_refused_whatever_it_renames_or_adds_unused(hill, rival):
    skills = [{"skill": "guard", "label": "spare"}, {"skill": "attack", "label": "jab"}]
    disguised = {"name": "Mimic", "hp": 80, "skills": skills, "lines": [["jab*1", "jab"]]}
    for query in ("?dry_run=true", ""):
        refused = rival.post(f"{hill.path}entries/{query}", {"sheet": disguised}, 409)
        assert (refused["code"], "'Birch'" in refused["detail"]) == ("copy_of_a_holder", True)
    hill.submit(hill.organiser, hill.entries["Damson"], fighter("Damson", 20), 409)


def test_a_sheet_like_a_sealed_one_or_one_that_fell_off_is_no_copy(hill, rival, owner):
    hill.enter(owner, fighter("Elm", 18))
    hill.enter(rival, fighter("Twin", 18))
    hill.enter_guests(fighter("Heir", 8))
    assert len(hill.play().lineup(2)) == 6


# When it locks


def test_it_never_plays_again_with_nothing_changed(organiser):
    hill = Hill(organiser, levels="automatic")
    assert hill.lock(2, 409)["code"] == "nothing_changed"
    hill.submit(organiser, hill.entries["Ash"], fighter("Alder", 20))
    [gone] = hill.enter_guests(fighter("Elm", 2))
    organiser.delete(f"{hill.path}entries/{gone['id']}/")
    assert hill.lock(2, 409)["code"] == "nothing_changed"


@pytest.mark.parametrize(
    "change",
    [
        lambda hill: hill.organiser.delete(f"{hill.path}entries/{hill.entries['Ash']['id']}/"),
        lambda hill: hill.organiser.patch(hill.path, {"rules": {"turn_limit": 4}}),
        lambda hill: hill.organiser.patch(f"{hill.path}stages/2/", {"take": 2}),
        lambda hill: hill.submit(hill.organiser, hill.entries["Ash"], fighter("Ash", 20, level=2)),
    ],
    ids=["a holder leaves", "the rules", "the take", "a holder's sheet"],
)
def test_any_change_lets_it_play(hill, change):
    change(hill)
    assert hill.play().states() == ["finished", "finished", "open"]
    assert verified(hill)


def test_an_idle_deadline_passes_to_the_next(organiser, clock):
    hill = Hill(organiser, {"deadline": "daily 21:00"})
    sweep(clock, hours=9, seconds=1)
    assert (hill.stage(2)["deadline"], causes(hill)) == ("2030-01-02T21:00:00Z", ["nothing_changed"])
    hill.enter_guests(fighter("Elm", 18))
    sweep(clock, days=1)
    assert hill.states() == ["finished", "finished", "open"]
    assert hill.stage(3)["deadline"] == "2030-01-03T21:00:00Z"
    assert verified(hill)


def test_after_an_outage_it_goes_on_at_its_next_deadline(organiser, clock):
    hill = Hill(organiser, {"deadline": "daily 21:00"})
    hill.enter_guests(fighter("Elm", 18))
    Listener.objects.create(address="old", since=NOON, heard_until=NOON, seen_at=NOON, ended_at=NOON)
    sweep(clock, days=3)
    coming = hill.stage(2)
    assert (coming["hold"], coming["deadline"]) == (None, "2030-01-04T21:00:00Z")
    assert causes(hill) == ["deadline_missed"]
    heard = NOON + timedelta(days=3, hours=10)
    Listener.objects.create(address="new", since=NOON + timedelta(days=3), heard_until=heard, seen_at=heard)
    sweep(clock, hours=10)
    assert "Elm" in hill.lineup(2)


def test_a_date_moves_only_one_repeat(organiser, clock):
    hill = Hill(organiser, {"deadline": "1 hour"})
    organiser.patch(f"{hill.path}stages/2/", {"deadline": "2030-01-05 12:00"})
    assert hill.challenge("Elm", 2).stage(3)["deadline"] == "2030-01-01T13:00:00Z"


def test_a_deadline_of_seconds_does_not_fill_an_idle_hills_trail(organiser, clock):
    hill = Hill(organiser, {"deadline": "2 seconds"})
    for _sweep in range(10):
        sweep(clock, seconds=3)
    assert causes(hill) == ["nothing_changed"]


def test_a_challenge_is_played_at_once_if_the_league_says_so(organiser, rival, clock):
    hill = Hill(organiser)
    hill.enter(rival, fighter("Elm", 18))
    sweep(clock, seconds=2)
    assert hill.states() == ["finished", "open"]
    organiser.patch(hill.path, {"lock_on_challenge": True})
    for _sweep in range(2):
        sweep(clock, seconds=2)
    assert hill.states() == ["finished", "finished", "open"]


def test_a_challenge_that_needs_approval_is_played_once_it_has_it(organiser, rival, clock):
    hill = Hill(organiser, lock_on_challenge=True, approval=True)
    entry = hill.enter(rival, fighter("Elm", 18))
    sweep(clock, seconds=2)
    assert hill.states() == ["finished", "open"]
    organiser.post(f"{hill.path}entries/{entry['id']}/approve/")
    sweep(clock, seconds=2)
    assert "Elm" in hill.lineup(2)


def test_a_challenge_waits_while_holders_have_time_to_mend_their_sheets(organiser, rival, clock):
    hill = Hill(organiser, lock_on_challenge=True)
    organiser.patch(hill.path, {"rules": {"budget": 20}})
    hill.enter(rival, fighter("Elm", 2))
    sweep(clock, hours=11)
    assert hill.states() == ["finished", "open"]
    sweep(clock, hours=2)
    assert [each["name"] for each in hill.rows("absences", 2)] == ["Ash"]


def test_each_player_has_so_many_challenges_a_day(organiser, rival, owner, clock):
    hill = Hill(organiser, lock_on_challenge=True, challenges_per_day=2)
    entry = hill.enter(rival, fighter("Elm", 2))
    sweep(clock, hours=1)
    for strength in (3, 4):  # Replacing one that is still sealed is no further challenge.
        hill.submit(rival, entry, fighter("Elm", strength))
    sweep(clock, hours=1)
    refused = hill.submit(rival, entry, fighter("Elm", 5), 409)
    assert (refused["code"], "2030-01-02 12:01" in refused["detail"]) == ("too_many_challenges", True)
    hill.enter(owner, fighter("Fir", 6))
    sweep(clock, hours=22, minutes=1)
    hill.submit(rival, entry, fighter("Elm", 5))


# Rulings and voids


def test_a_ruling_replays_later_repeats_with_their_challengers(hill):
    hill.challenge("Elm", 18).challenge("Fir", 2)
    hill.rule("disqualify", entry="Ash", penalty="forfeit", replay_later=True)
    assert list(hill.lineup(2)) == ["Birch", "Cedar", "Damson", "Elm"]
    assert hill.ages() == [("Elm", 2), ("Birch", 3), ("Cedar", 3)]
    assert verified(hill)
    hill.rule("undo", undoes=1, replay_later=True)
    assert hill.ages() == [("Ash", 3), ("Elm", 2), ("Birch", 3)]
    assert verified(hill)
    assert {report(hill, number)["state"] for number in (1, 2, 3)} == {"agrees"}


def test_a_void_gives_the_hill_back_and_its_next_lock_adds_no_second_repeat(hill):
    hill.challenge("Elm", 30).void(2)
    assert hill.ages() == [("Ash", 1), ("Birch", 1), ("Cedar", 1)]
    hill.organiser.patch(f"{hill.path}stages/2/", {"take": 2})
    assert hill.play().states() == ["finished", "finished", "open"]
    assert (hill.ages(), hill.stage(3)["take"]) == ([("Elm", 1), ("Ash", 2)], 2)
    assert verified(hill)


# A long life


@pytest.fixture
def old_hill(organiser, short_memory):
    hill = Hill(organiser, levels="automatic")
    for strength, name in enumerate(["Elm", "Fir", "Gum", "Haw", "Ivy"], start=1):
        hill.challenge(name, strength)
    return hill


def test_a_league_lists_its_first_and_latest_repeats_and_the_rest_are_a_request_away(old_hill):
    assert [stage["number"] for stage in old_hill.organiser.get(old_hill.path)["stages"]] == [1, 5, 6, 7]
    assert len(old_hill.states()) == 7
    assert old_hill.lineup(3)["Ash"]["submitted_for"] == 1
    assert len(old_hill.organiser.all(f"{old_hill.path}matches/?matchday=1")) == 6 * 6


def test_one_that_fell_off_long_ago_keeps_its_uses(old_hill):
    assert old_hill.challenge("Elm", 30).lineup(7)["Elm"]["sheet"]["skills"][0]["level"] == 2
    assert verified(old_hill)


def test_old_repeats_are_settled_and_their_disqualifications_stand(old_hill):
    old_hill.rule("disqualify", 6, entry="Ivy", penalty="strike")
    old_hill.challenge("Jak", 6).challenge("Koa", 7)
    for number in (1, 6):
        assert old_hill.rule("undo", number, 409, undoes=1)["code"] == "stage_settled"
    old_hill.rule("overrule", 7, between=["Cedar", "Jak"], winner="Jak", replay_later=True)
    assert old_hill.submit(old_hill.organiser, old_hill.entries["Ivy"], sheet("Ivy"), 409)
    assert verified(old_hill)


def test_voids_go_back_into_the_past(old_hill):
    for number in (6, 5, 4):
        old_hill.void(number)
    old_hill.rule("overrule", 2, between=["Ash", "Birch"], winner="Birch", replay_later=True)
    assert old_hill.play().now()["repeats"] == 4
    assert verified(old_hill)


def test_a_longer_past_takes_no_more_queries(old_hill):
    def counted(name, strength):
        with CaptureQueriesContext(connection) as queries:
            old_hill.challenge(name, strength)
            assert browser(old_hill.organiser).get("/leagues/cup/").status_code == 200
        return len(queries)

    first = counted("Jak", 6)
    assert counted("Koa", 7) == counted("Lime", 9) == first


def test_those_who_fell_off_do_not_fill_a_hill(hill, monkeypatch):
    monkeypatch.setattr(eligibility, "MOST_ENTRIES", 4)
    assert "Elm" in hill.challenge("Elm", 2).lineup(2)


def test_a_hill_that_has_used_its_quota_goes_on_as_its_repeats_age(organiser, rival, clock, settings):
    hill = Hill(organiser).challenge("Elm", 2)
    settings.MATCH_QUOTA = 17
    assert hill.enter(rival, fighter("Fir", 3), 409)["code"] == "match_quota"
    assert hill.submit(organiser, hill.entries["Elm"], fighter("Elm", 3), 409)["code"] == "match_quota"
    clock.shift(timedelta(days=31))
    assert "Fir" in hill.challenge("Fir", 3).lineup(3)


def test_a_changed_age_is_found(hill):
    Repeat.objects.filter(stage=Stage.objects.get(number=1)).update(reign=9)
    assert [each["code"] for each in report(hill)["findings"]] == ["summary_differs"]
