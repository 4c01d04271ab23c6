"""The lab's advice, held to what a real stage does with it."""

import pytest

from engine.games import get_game
from engine.lab_tools import MAX_OPPONENTS, usual_matches
from leagues.jobs import broker
from leagues.lab import running
from leagues.lab.models import LabJob
from leagues.lab.services import MOST_COUNTER_MATCHES
from leagues.seasons.models import League
from leagues.seasons.services.submitting import Guest, enter_guests
from tests.api.conformance import assert_is_a
from tests.api.test_lab import refusal, run
from tests.cast import Season, sheet
from tests.leagues.lab.advising import (
    DEMO,
    LAURA,
    RECORD,
    RIVALS,
    enter_and_play,
    lauras_season,
    levels_of,
    row_of,
    scores_of,
)
from tests.leagues.seasons.test_claims import claim, code_for

GAME = get_game("flipflop")
STRONG = [GAME.write_sheet(each) for each in GAME.field(GAME.read_rules({}))[:10]]


def advise(player, season, **more):
    asked = {"league": season.slug, "lineup": 1, "entry": season.entry["id"], "matches": 10_000}
    return run(player, "counter", **asked | more)


def names_in(job):
    return [opponent["name"] for opponent in job["request"]["opponents"]]


def assert_plays_as_advised(season, job, build, number):
    name = build["sheet"]["name"]
    assert season.lineup(number)[name]["sheet"] == build["sheet"]
    assert scores_of(season, name, number) == dict(zip(names_in(job), build["hp"], strict=True))
    row = row_of(season, name, number)
    assert [row[key] for key in RECORD] == [build[key] for key in RECORD]


@pytest.mark.parametrize(
    ("field", "points"), [(DEMO, [3, 1, 0]), (STRONG, [1, 0.9, 0])], ids=["demo", "strong"]
)
def test_builds_come_in_the_order_of_the_points_that_a_stage_gives_them(organiser, owner, field, points):
    enter_and_play(Season(organiser, stages=[{"points": points}]), field)
    job = run(owner, "counter", league="cup", lineup=1, matches=10_000, count=4)
    builds = job["result"]["builds"]
    for number, build in enumerate(builds):
        real = Season(organiser, f"real-{number}", stages=[{"points": points}])
        assert_plays_as_advised(enter_and_play(real, [*field, build["sheet"]]), job, build, 1)
    order = [(build["points"], build["margin"]) for build in builds]
    assert order == sorted(order, reverse=True)
    assert len(set(order)) > 1


@pytest.mark.parametrize("levels", ["automatic", "chosen", "off"])
def test_an_entrys_advice_plays_the_next_stage_just_as_it_was_advised(organiser, owner, levels):
    season = lauras_season(organiser, owner, stages=[{}, {"points": [5, 2, 1]}], levels=levels)
    job = advise(owner, season)
    for build in job["result"]["builds"][::-1]:
        season.submit(owner, season.entry, build["sheet"])
    assert_plays_as_advised(season.play(), job, job["result"]["builds"][0], 2)
    if levels == "automatic":
        raised = list(job["request"]["holding"]["unlocked"].values())
        assert 2 in raised
        assert all(levels_of(build["sheet"]) == raised for build in job["result"]["builds"])


def test_naming_a_locked_stage_meets_its_sheets_as_they_played(organiser, owner):
    lauras_season(organiser, owner, levels="automatic")
    asked = {"league": "cup", "lineup": 1, "matches": 10_000}
    for more, top in (({}, 2), ({"stage": 1}, 1)):
        opponents = run(owner, "counter", **asked, **more)["request"]["opponents"]
        assert max(level for each in opponents for level in levels_of(each["sheet"])) == top


@pytest.mark.parametrize("pasted", [False, True])
def test_an_entrys_gauntlet_gives_the_row_of_the_coming_stage(organiser, owner, pasted):
    stages = [{}, {"points": [5, 2, 1], "budget": 11}]
    season = lauras_season(organiser, owner, stages=stages, levels="automatic", entries_per_player=2)
    sturdier = LAURA | {"hp": 20}
    asked = {"sheet": sturdier} if pasted else {}
    job = run(owner, "gauntlet", league="cup", stage=1, entry=season.entry["id"], **asked)
    if pasted:
        season.submit(owner, season.entry, sturdier)
    row, keys = row_of(season.play(), "Laura", 2), ("rank", "values", *RECORD)
    assert job["request"]["sheet"] == season.lineup(2)["Laura"]["sheet"]
    assert [job["result"][key] for key in keys] == [row[key] for key in keys]
    assert {match["name"]: match["hp"] for match in job["result"]["matches"]} == scores_of(season, "Laura", 2)


def test_a_players_other_entry_is_no_rival_and_scores_nothing(organiser, owner):
    season = Season(organiser, stages=2, entries_per_player=2)
    season.entry, _other = season.enter(owner, LAURA), season.enter(owner, sheet("Twig", hp=5))
    enter_and_play(season, RIVALS[:2])
    assert names_in(advise(owner, season)) == ["Frapple", "Old Anvil"]
    result = run(owner, "gauntlet", league="cup", stage=1, entry=season.entry["id"])["result"]
    row = row_of(season.play(), "Laura", 2)
    assert [result[key] for key in RECORD] == [row[key] for key in RECORD]


def test_a_lineups_rivals_are_those_who_go_on(organiser, owner, rival):
    season = lauras_season(organiser, owner, stages=[{}, {"take": 3}])
    first = next(row for row in season.rows("standings") if row["name"] != "Laura")
    organiser.delete(f"{season.path}entries/{first['entry']}/")
    job = run(rival, "counter", league="cup", lineup=1, matches=10_000)
    assert first["name"] not in names_in(job)
    assert set(names_in(job)) == set(season.play().lineup(2))


def test_those_whom_an_earlier_stage_cut_are_no_rivals(organiser, owner, rival):
    season = lauras_season(organiser, owner, stages=[{}, {"take": 4}, {}]).play()
    job = run(rival, "counter", league="cup", lineup=1, matches=10_000)
    assert set(names_in(job)) == set(season.play().lineup(3))


def test_advice_keeps_the_hp_and_the_name_that_are_sealed(organiser, owner):
    season = lauras_season(organiser, owner, stages=[{}, {"budget": 12}])
    season.submit(owner, season.entry, LAURA | {"name": "Laura II", "hp": 25})
    builds = advise(owner, season)["result"]["builds"]
    assert {(build["sheet"]["name"], build["sheet"]["hp"]) for build in builds} == {("Laura II", 25)}


def test_a_sealed_sheet_that_is_no_longer_legal_is_not_passed_over(organiser, owner):
    season = lauras_season(organiser, owner, stages=[{}, {"budget": 12}])
    season.submit(owner, season.entry, LAURA | {"hp": 25})
    organiser.patch(f"{season.path}stages/2/", {"budget": 11})
    asked = {"league": "cup", "lineup": 1, "entry": season.entry["id"]}
    assert refusal(owner, "counter", 400, **asked) == "over_budget"


def test_no_job_holds_a_sheet_that_someone_else_sealed(organiser, owner, rival):
    season = Season(organiser, stages=[{}, {"budget": 20}], levels="automatic")
    [season.entry] = season.enter_guests(LAURA)
    theirs = season.enter(rival, sheet("Ash"))
    season.play()
    season.submit(organiser, season.entry, LAURA | {"hp": 65})
    season.submit(rival, theirs, sheet("Ash", hp=70))
    claim(owner, code_for(season, season.entry))

    asked = advise(owner, season)["request"]
    assert (asked["holding"]["sheet"]["hp"], asked["holding"]["passes_over_sealed"]) == (15, True)
    assert [opponent["sheet"]["hp"] for opponent in asked["opponents"]] == [20]
    job = run(owner, "gauntlet", league="cup", stage=1, entry=season.entry["id"])
    assert [each["sheet"]["hp"] for each in (job["request"], *job["result"]["matches"])] == [15, 20]
    assert refusal(rival, "gauntlet", 403, league="cup", entry=season.entry["id"]) == "not_your_entry"
    assert refusal(owner, "counter", 409, league="cup", lineup=2) == "stage_not_locked"


def test_a_claimed_entry_that_has_never_played_has_no_sheet_to_try(organiser, owner):
    season = Season(organiser)
    [entry] = season.enter_guests(LAURA)
    claim(owner, code_for(season, entry))
    assert refusal(owner, "gauntlet", 403, league="cup", entry=entry["id"]) == "sealed"
    assert refusal(owner, "counter", 403, league="cup", entry=entry["id"], samples=["Laura"]) == "sealed"


def test_automatic_levels_are_not_guessed_while_their_stage_is_played(organiser, owner, monkeypatch):
    season = Season(organiser, stages=2, levels="automatic")
    entry = season.enter(owner, LAURA)
    monkeypatch.setattr(broker, "_send", lambda *_message: None)
    season.play(sheet("Ash"))
    for tool, field in (("counter", "lineup"), ("gauntlet", "stage")):
        assert refusal(owner, tool, 409, league="cup", entry=entry["id"], **{field: 1}) == "stage_playing"


def test_a_search_takes_a_lineup_of_200_rivals_and_no_more(organiser, owner):
    season = Season(organiser, stages=[{"format": "single_elimination"}, {}])
    season.entry = season.enter(owner, LAURA)
    guests = [Guest(sheet(f"Rival {n}", hp=5 + 5 * (n % 8))) for n in range(MAX_OPPONENTS)]
    enter_guests(league=League.objects.get(), actor=organiser.actor, guests=guests)
    places = [place["id"] for name, place in season.play().lineup().items() if name != "Laura"]
    for job in (advise(owner, season), run(owner, "counter", places=places, matches=10_000)):
        assert len(job["result"]["builds"][0]["hp"]) == MAX_OPPONENTS
    assert refusal(organiser, "counter", 400, league="cup", lineup=1) == "opponent_count"
    assert usual_matches(MAX_OPPONENTS) <= MOST_COUNTER_MATCHES


def test_a_search_that_names_no_size_grows_with_its_opponents(owner, monkeypatch):
    monkeypatch.setattr(broker, "_send", lambda *_message: None)
    sizes = [owner.post("me/lab/counter/", {"sheets": [LAURA] * count})["total"] for count in (1, 100)]
    assert sizes == [150_000, 3_000_000]


def test_jobs_that_waited_in_version_1_0_0_still_run(organiser, owner, monkeypatch):
    season = lauras_season(organiser, owner)
    monkeypatch.setattr(broker, "_send", lambda *_message: None)
    owner.post(
        "me/lab/counter/", {"league": "cup", "lineup": 1, "entry": season.entry["id"], "matches": 10_000}
    )
    owner.post("me/lab/gauntlet/", {"league": "cup", "stage": 1, "sheet": LAURA})
    search, gauntlet = LabJob.objects.order_by("pk")
    del search.request["points"], gauntlet.request["entry"], gauntlet.request["coming_stage"]
    del search.request["holding"]["automatic"], search.request["holding"]["passes_over_sealed"]
    for job in (search, gauntlet):
        job.save()
        running.LAB_WORK.run(job.pk)
        seen = owner.get(f"me/lab/jobs/{job.pk}/")
        assert seen["state"] == "done"
        assert_is_a("LabJobDetail", seen)


@pytest.mark.parametrize(
    ("tool", "body", "code"),
    [
        ("gauntlet", {}, "needs_sheet"),
        ("gauntlet", {"entry": 1}, "needs_league"),
        ("counter", {"lineup": 1}, "needs_league"),
    ],
)
def test_half_a_request_is_refused(owner, tool, body, code):
    assert refusal(owner, tool, 400, **body) == code
