"""The recipe that docs/proof.md publishes. Finished stages rest on it for ever."""

from hashlib import sha256

import numpy as np

from engine.results import Pairs
from engine.season import dice as seeds

SECRET = "5" * 64


def sha(text):
    return sha256(text.encode()).hexdigest()


def test_a_stages_dice_follow_the_published_recipe_whatever_the_order_of_receipts():
    seed = sha(f"dice1|stage|{SECRET}|aa,bb")
    assert seeds.at_lock(SECRET, None, 1, ["bb", "aa"]) == {
        "commitment": sha(f"dice1|commitment|{SECRET}"),
        "stated_seed": None,
        "secret": SECRET,
        "seed": seed,
        "breakdown_seed": sha(f"dice1|breakdown|{seed}"),
    }


def test_a_stated_seed_ignores_the_receipts_and_differs_by_stage():
    assert seeds.at_lock(None, "春", 2, ["aa"])["seed"] == sha("dice1|stated|2|春")


def test_a_pairings_seed_rests_on_its_group_round_and_slot_and_not_on_who_plays():
    dice, pairs = {"seed": "ab"}, Pairs.from_table(np.array([[1, 2, 3, 0, 1], [1, 2, 3, 7, 4]]))
    due = sha("dice1|pairing|ab|1|2|3")
    assert [*seeds.pairing_seeds(dice, pairs), seeds.pairing_seed(dice, 1, 2, 3)] == [due] * 3
    assert seeds.pairing_seeds(None, pairs) is None
