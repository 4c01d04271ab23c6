"""The cases are model-generated: two independent programs written from the rule book agree on them all."""

import json
from itertools import product
from pathlib import Path

import pytest

from engine import mech
from engine.logs import Seat
from engine.mech.dice import DiceStream
from engine.mech.events import Ending, GameEnded, PairingEnded
from engine.mech.narration import Narrator
from engine.mech.pairings import replay
from engine.mech.samples import SAMPLES
from engine.text.remarks import InputError

SEED = "0" * 64
CASES = list(map(json.loads, (Path(__file__).parent / "cases/mech-pairings.jsonl").read_bytes().splitlines()))


def play_case(case, **options):
    return mech.play(
        mech.read_sheet(case["a"]), mech.read_sheet(case["b"]), seed=case["seed"], games=4, **options
    )


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_case_plays_the_same_with_and_without_a_log(case):
    logged, silent = play_case(case), play_case(case, log=False)
    games = [
        {"winner": g.winner, "rounds": g.rounds, "chest": list(map(list, g.chest))} for g in logged.games
    ]
    assert games == case["games"]
    assert (silent.games, silent.wins, silent.events) == (logged.games, logged.wins, ())


def test_a_pairing_adds_up_its_wins_rounds_and_wrecks():
    pairing = play_case(CASES[0])
    assert (pairing.wins, pairing.length, pairing.wrecks) == ((3, 1), 45, ((1, 4), (4, 3, 4)))


def test_the_zero_seed_rolls_the_rule_books_dice():
    one_by_one = DiceStream(SEED, "game:0")
    assert (
        [one_by_one.draw(6) + 1 for _ in range(6)] == DiceStream(SEED, "game:0").roll(6) == [3, 3, 6, 2, 4, 1]
    )


def test_each_map_is_played_from_both_sides_by_undamaged_squads():
    deals = [event for event in play_case(CASES[0]).events if event.type == "dealt"]
    assert deals[0].cards == deals[1].cards != deals[2].cards == deals[3].cards
    assert [(deal.side_a, deal.mechs[0].area) for deal in deals] == [(0, 4), (1, 8)] * 2
    assert len({deal.hp for deal in deals}) == 1


@pytest.mark.parametrize(
    ("seed", "games", "code"),
    [("abc", 2, "bad_seed"), ("A" * 64, 2, "bad_seed"), (SEED, 3, "odd_games"), (SEED, 0, "odd_games")],
)
def test_a_bad_seed_or_number_of_games_is_refused(seed, games, code):
    with pytest.raises(InputError) as refusal:
        mech.play(*SAMPLES[:2], seed=seed, games=games)
    assert [problem.code for problem in refusal.value.problems] == [code]


def test_a_replay_counts_rounds_straight_through_and_tells_twins_apart():
    played = replay(SAMPLES[0], SAMPLES[0], mech.Rules(games=2), SEED)
    events = json.loads(json.dumps(played.events))
    assert sorted({event["turn"] for event in events}) == list(range(1, played.length + 1))
    assert events[-1]["wins"] == list(played.scores)
    assert events[1]["text"] == f"{SAMPLES[0].name} (A) #1 activates."
    assert events[1]["rule"]["id"] == "activation"


def test_a_stand_off_ends_the_same_without_a_log_even_if_being_behind_breaks_it():
    def squad(*doctrine):
        return mech.read_sheet(
            {"name": "S", "mechs": [{"frame": "light", "legs": "biped", "doctrine": [*doctrine]}]}
        )

    squads = [
        squad("always -> centre", "always -> dodge"),
        squad("behind -> centre", "near 0 -> retreat"),
        squad("behind -> advance", "far 3 -> centre", "always -> dodge"),
        *SAMPLES[:3],
    ]
    for a, b in product(squads, repeat=2):
        logged, silent = (mech.play(a, b, seed=SEED, games=2, log=log) for log in (True, False))
        assert logged.games == silent.games


@pytest.mark.parametrize(("winner", "wins", "name"), [(Seat.A, (6, 4), "Ash"), (Seat.B, (4, 6), "Birch")])
def test_a_sentence_about_the_winner_gives_its_figure_first(winner, wins, name):
    when, names = (1, 0, 1, (0, 0)), ("Ash", "Birch")
    ended = PairingEnded(*when, winner, wins), GameEnded(*when, Ending.CENTRE, winner, wins, (0, 0), wins)
    assert [Narrator(names).sentence(event) for event in ended] == [
        f"{name} takes the pairing, 6–4.",
        f"{name} wins game 1 on centre points, 6–4.",
    ]
