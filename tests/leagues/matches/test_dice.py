"""A mech league from end to end: its secret, seeds, breakdowns and rulings, and the proof of them."""

import json
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from engine.games import get_game
from engine.mech import pairings as pairings
from engine.mech.game import MechGame
from engine.season import dice as seeds
from engine.text.remarks import InputError
from flipflop.cli.reports import print_standings
from flipflop.league_files import store_league
from leagues.audit.models import Record
from leagues.exports.league_files import league_file
from leagues.matches.models import Batch, Match, Wear
from leagues.matches.services import play
from leagues.matches.services.lock import lock_stage
from leagues.players.actors import OPERATOR
from leagues.proof import services as reverifying
from leagues.proof.models import Reverification
from leagues.seasons.models import DiceSecret, League, Place, Stage, UseCount
from tests.cast import Season, mech_season, squads, workers_running
from tests.proving import download, edit, finding, first, found, rehash, report, verified

pytestmark = pytest.mark.usefixtures("no_ratings")

EXAMPLE = (Path(__file__).parents[3] / "examples" / "mech-league.yaml").read_text(encoding="utf-8")
FINAL = {"format": "single_elimination", "take": 2}
OTHER = "1" * 64
SLOW = pytest.mark.slow


@pytest.fixture(autouse=True)
def _seeded_secrets(monkeypatch):
    drawn = Random(1)
    monkeypatch.setattr("secrets.token_hex", lambda size: drawn.randbytes(size).hex())


def results(league):
    rows = Match.objects.filter(stage__league=league).order_by("pk")
    return [(m.seed, m.a.sheet, m.b.sheet, m.score_a, m.score_b, m.length) for m in rows]


def run(text):
    league = store_league(text).league
    for stage in league.stages.all():
        with workers_running():
            lock_stage(stage=stage, actor=OPERATOR)
    return League.objects.get(pk=league.pk)


@pytest.mark.parametrize(
    "format",
    [
        "swiss",
        "double_elimination",
        *(pytest.param(f, marks=SLOW) for f in ("round_robin", "single_elimination")),
    ],
)
def test_two_stages_of_any_format_replay_from_their_seeds_and_verify(organiser, format):
    season = mech_season(organiser, [{"format": format}] * 2).play(*squads(4)).play()
    dice, matches = season.stage(2)["dice"], season.rows("matches", 2)
    assert len({match["seed"] for match in matches}) == len(matches) > 2
    for match in matches:
        assert match["seed"] == seeds.pairing_seed(dice, match["group"], match["round"], match["slot"])
    log = organiser.get(f"matches/{matches[-1]['id']}/log/")
    assert (log["verified"], log["seed"]) == (True, matches[-1]["seed"])
    assert log["seed"] in organiser.client.get(f"/api/v1/matches/{log['id']}/log/?format=text").text
    assert "committed to" in verified(season).about_the_dice()[0]
    assert report(season, 2)["state"] == "agrees"


def test_the_secret_is_committed_to_at_the_opening_and_outlasts_a_refused_lock(organiser):
    season = mech_season(organiser, 2)
    secret = DiceSecret.objects.get().value
    season.lock(status=409)
    dice = season.stage()["dice"]
    assert (dice["commitment"], dice["secret"], dice["seed"]) == (seeds.commitment(secret), None, None)
    assert (season.stage(2)["dice"], secret in json.dumps(season.trail())) == (None, False)
    receipts = [entry["receipt"] for entry in season.enter_guests(*squads(2))]
    season.lock()
    assert season.stage()["dice"] == seeds.at_lock(secret, None, 1, receipts)
    assert season.stage(2)["dice"]["commitment"] not in (None, dice["commitment"])


def test_a_game_with_no_dice_has_none_in_its_trail_or_bundle(organiser):
    assert b"dice" not in download(Season(organiser))
    assert not DiceSecret.objects.exists()


def test_a_replayed_stage_keeps_its_seed_and_a_squad_brought_through_has_its_breakdowns(
    organiser, monkeypatch
):
    monkeypatch.setattr("engine.mech.breakdowns.REPAIR_SUCCESS", 7)  # So that something always breaks.
    monkeypatch.setattr("engine.mech.breakdowns.ENTRIES_PER_FAULT", 1)
    season = mech_season(organiser, [{}, FINAL, {}]).play(*squads(4)).play().play()
    dice, finalists = season.stage(2)["dice"], season.lineup(2)
    out = next(iter(finalists))
    season.rule("disqualify", entry=out, penalty="forfeit", replay_later=True)
    new = min(season.lineup(2).keys() - finalists.keys())  # By the dice, the forfeits may bring two through.
    assert season.stage(2)["dice"] == dice
    assert not UseCount.objects.filter(place__stage__number=2, place__name=out).exists()

    league, game = verified(season).season, get_game("mech")
    place = Place.objects.get(stage__number=2, name=new)
    assert place.sheet["broken"]
    last = league.appearances()(place.entry_id, *league.last_place(place.entry_id, league.stage(2)))
    assert place.sheet == game.write_sheet(game.admit(last.sheet, [last], last.rules, league.growth).sheet)
    assert [report(season, number)["state"] for number in (1, 2, 3)] == ["agrees"] * 3


def test_a_ruling_that_strikes_a_match_takes_its_wrecks_away(organiser):
    season = mech_season(organiser, [{"format": "single_elimination"}, {}]).play(*squads(4))
    semi = season.rows("matches")[0]
    loser = semi["b"] if semi["winner"] == semi["a"] else semi["a"]
    games = UseCount.objects.filter(place__stage__number=1, place__name=semi["winner"], label="1")
    assert games.get().matches == 4
    season.rule("overrule", match=semi["id"], winner=loser)
    assert games.get().matches == 2
    assert (report(season)["state"], len(verified(season.play()).season.finished)) == ("agrees", 2)


def recorded_dice(action, **changes):
    rows = first(Record, action=action)
    edit(rows, "details", dice=rows.get().details["dice"] | changes)
    rehash()


def break_another_part():
    rows = first(Place, stage__number=2)
    edit(rows, "sheet", broken=[] if "broken" in rows.get().sheet else [{"mech": 1, "slot": "right"}])
    rows.update(sheet={key: value for key, value in rows.get().sheet.items() if value})


TAMPERINGS = [
    (lambda: recorded_dice("stage.opened", commitment=OTHER), "dice", "dice_differs"),
    (lambda: recorded_dice("stage.opened", commitment=None), "dice", "dice_differs"),
    (lambda: recorded_dice("stage.opened", stated_seed="mine"), "dice", "dice_differs"),
    (lambda: recorded_dice("stage.locked", secret=OTHER), "dice", "dice_differs"),
    (lambda: recorded_dice("stage.locked", seed=OTHER), "dice", "dice_differs"),
    (lambda: edit(first(Stage), "dice", seed=OTHER), "dice", "dice_differs"),
    (lambda: edit(first(Stage), "dice", breakdown_seed=OTHER), "dice", "dice_differs"),
    (lambda: first(Match).update(score_a=F("score_a") + 1), "result", "result_differs"),
    (lambda: first(UseCount).update(firings=99), "use_counts", "use_count_differs"),
    (break_another_part, "sheet", "sheet_differs"),
]


def test_a_changed_commitment_seed_result_or_breakdown_is_caught_by_verify_and_by_an_auditor(organiser):
    season = mech_season(organiser, 2).play(*squads(2)).play()
    for tamper, code, audited in TAMPERINGS:
        with transaction.atomic():
            tamper()
            assert finding(download(season)).code == code
            assert audited in found(season, 2 if tamper is break_another_part else 1)
            transaction.set_rollback(True)


def test_a_stated_seed_repeats_a_whole_run_and_is_told_of(superuser):
    one, two = run(EXAMPLE), run(EXAMPLE)
    exported = run("".join(league_file(one, entries=True)))
    assert results(one) == results(two) == results(exported) != []
    assert results(run(EXAMPLE.replace("seed: ", "seed: not ")))[0][0] != results(one)[0][0]
    season = SimpleNamespace(organiser=superuser, path=f"leagues/{one.slug}/")
    assert f"stated the seed '{one.stated_seed}'" in verified(season).about_the_dice()[0]
    assert "stated the seed" in superuser.client.get(f"/leagues/{one.slug}/audit/").text
    superuser.post(f"{season.path}copy/", {"slug": "next"})
    assert League.objects.get(slug="next").stages.first().dice["stated_seed"] is None


@pytest.mark.parametrize("key", ["seed", "stated_seed"])
def test_the_api_takes_no_seed(organiser, key):
    body = {"slug": "cup", "name": "Cup", "game": "mech", "stages": [{}], key: "mine"}
    assert [fault["location"] for fault in organiser.post("leagues/", body, 400)["errors"]] == [f"/{key}"]


def test_a_game_with_no_dice_takes_no_seed(db):
    with pytest.raises(InputError, match=r"seed: .* has dice"):
        store_league("{name: Cup, seed: 1, stages: [{}], entries: []}")


def test_a_group_holds_only_as_many_as_its_game_allows(organiser, monkeypatch):
    body = {"slug": "big", "name": "Big", "game": "mech", "stages": [{"groups": 2}, {"take": 201}]}
    assert "at most 200" in organiser.post("leagues/", body, 400)["detail"]
    monkeypatch.setattr(MechGame, "largest_group", 2)
    season, (*two, third) = mech_season(organiser), squads(3)
    season.enter_guests(*two)
    assert season.enter(organiser, third, 409)["code"] == "stage_full"


def test_a_batch_holds_as_many_pairings_as_fit_its_time(organiser, monkeypatch):
    season = mech_season(organiser)
    stage = Stage.objects.get()
    work = stage.game.work(stage.rules_in_force())
    monkeypatch.setattr("leagues.matches.services.play.BATCH_WORK", work * 5 // 2)
    season.play(*squads(3))
    assert (sorted(Batch.objects.values_list("size", flat=True)), verified(season).matches) == ([1, 2], 3)


def test_a_reverification_has_a_longer_lease_for_the_step_that_plays_the_league_again(
    organiser, settings, monkeypatch
):
    mech_season(organiser).play(*squads(3))
    stage = Stage.objects.get()
    monkeypatch.setattr(reverifying, "WORK_IN_A_LEASE", stage.game.work(stage.rules_in_force()))
    job, leases = reverifying.start_reverification(stage=stage, actor=OPERATOR), {}
    for step in reverifying._STEPS:
        Reverification.objects.update(step=step, state="waiting", attempts=0)
        left = reverifying.REVERIFYING.claim(job.pk).due_at - timezone.now()
        leases[step] = round(left.total_seconds() / settings.LEASE_SECONDS)
    assert list(leases.values()) == [4, 1]


def test_each_pairing_is_played_once_through_the_finish_and_every_ruling(organiser, monkeypatch):
    played, real = [], pairings.play
    monkeypatch.setattr(pairings, "play", lambda *a, **k: played.append(k["seed"]) or real(*a, **k))
    season = mech_season(organiser, [{"format": "single_elimination"}]).play(*squads(4))
    semi = season.rows("matches")[0]
    season.rule("overrule", match=semi["id"], winner=({semi["a"], semi["b"]} - {semi["winner"]}).pop())
    season.rule("disqualify", entry=semi["a"], penalty="forfeit")
    season.rule("undo", undoes=1)
    assert played == [match.seed for match in Match.objects.order_by("pk")]
    assert (len(played), Wear.objects.count()) == (4, 4)
    assert (verified(season).matches, len(played)) == (4, 8)


def test_wear_that_was_changed_before_it_was_added_up_is_caught(organiser, monkeypatch):
    write = play.write_matches

    def crooked(*given):
        write(*given)
        [[ours, theirs]] = Wear.objects.values_list("counts", flat=True)
        Wear.objects.update(counts=[[ours[0] + 1, *ours[1:]], theirs])

    monkeypatch.setattr(play, "write_matches", crooked)
    season = mech_season(organiser).play(*squads(2))
    assert "use_counts" in finding(download(season)).differences.counts
    assert "use_count_differs" in found(season)


def test_logs_and_tables_are_headed_in_the_games_own_words(organiser, capsys):
    season = mech_season(organiser).play(*squads(2))
    match, exports = f"matches/{season.rows('matches')[0]['id']}/", f"{season.path}stages/1/exports/"
    for path, heading in [
        (f"{match}log/?format=text", "Round  Chests  Rule"),
        (f"{match}exports/log.md", "| Round | Event |"),
        (f"{exports}standings.md", "| Squad |"),
        (f"{exports}crosstable.csv", ",Squad,"),
        (f"{exports}matches.csv", ",Rounds,"),
        (f"{exports}uses.csv", ",Squad,Mech,Times wrecked,Games played,"),
    ]:
        assert heading in organiser.client.get(f"/api/v1/{path}").getvalue().decode(), path
    print_standings(League.objects.get())
    assert " Squad " in capsys.readouterr().out


def test_a_roster_enters_squads_and_every_table_exports(organiser, monkeypatch):
    monkeypatch.undo()  # With ratings.
    season = mech_season(organiser)
    cells = (json.dumps(squad).replace('"', '""') for squad in squads(2))
    organiser.post(f"{season.path}roster/", "\n".join(["sheet", *(f'"{cell}"' for cell in cells)]).encode())
    season.lock()
    for name in ("standings.csv", "matches.csv", "standings.md"):
        response = organiser.client.get(f"/api/v1/{season.path}stages/1/exports/{name}")
        assert squads(1)[0]["name"] in response.getvalue().decode()
