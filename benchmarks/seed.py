"""Fills the database with a league of random 10-point Lv1 sheets, and prints tokens as JSON.

python -m benchmarks.seed SLUG GUESTS PLAYERS [SETTINGS]

SETTINGS are the league's, as JSON. Its `sheets` are entered by turns in place of the random ones.
"""

import json
import secrets
import sys
from collections.abc import Sequence
from itertools import cycle
from typing import Any

from engine.duel import Rules, Sheet, write_sheet
from engine.duel.random_sheets import random_field
from engine.values import Json
from flipflop import boot


def field(size: int) -> list[Sheet]:
    return random_field(2010, size, Rules(), levels=[1])


def seed(slug: str, guests: int, players: int, sheets: Sequence[Json] = (), **chosen: Any) -> list[str]:
    """The organiser's token, then those of `players` accounts that have not entered."""
    from django.conf import settings

    from leagues.players.actors import Actor
    from leagues.players.services import sign_up
    from leagues.players.tokens import store_token
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter_guests

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Signing up is not timed.
    password = secrets.token_hex()
    accounts = [sign_up(username=f"{slug}-{number}", password=password) for number in range(players + 1)]
    organiser = Actor(accounts[0])
    league = create_league(actor=organiser, slug=slug, name=slug, **{"stages": [{}]} | chosen)
    named = [sheet | {"name": f"Entry {n}"} for n, sheet in zip(range(guests), cycle(sheets))]
    enter_guests(
        league=league, actor=organiser, guests=list(map(Guest, named or map(write_sheet, field(guests))))
    )
    return [store_token(account)[1] for account in accounts]


if __name__ == "__main__":
    boot.start()
    slug, guests, players, *chosen = sys.argv[1:]
    print(json.dumps(seed(slug, int(guests), int(players), **json.loads(chosen[0] if chosen else "{}"))))
