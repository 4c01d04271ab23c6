"""Fills the database with a league of random 10-point Lv1 sheets, and prints tokens as JSON.

python -m benchmarks.seed SLUG GUESTS PLAYERS
"""

import json
import secrets
import sys

from engine.duel import Rules, Sheet, write_sheet
from engine.duel.random_sheets import random_field
from flipflop import boot


def field(size: int) -> list[Sheet]:
    return random_field(2010, size, Rules(), levels=[1])


def seed(slug: str, guests: int, players: int) -> list[str]:
    """The organiser's token, then those of `players` accounts that have not entered."""
    from django.conf import settings

    from leagues.players.actors import Actor
    from leagues.players.services import sign_up
    from leagues.players.tokens import issue_token
    from leagues.seasons.services.leagues import create_league
    from leagues.seasons.services.submitting import Guest, enter_guests

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Signing up is not timed.
    password = secrets.token_hex()
    accounts = [sign_up(username=f"{slug}-{number}", password=password) for number in range(players + 1)]
    organiser = Actor(accounts[0])
    league = create_league(actor=organiser, slug=slug, name=slug, stages=[{}])
    enter_guests(league=league, actor=organiser, guests=[Guest(write_sheet(s)) for s in field(guests)])
    return [issue_token(username=account.username, password=password)[1] for account in accounts]


if __name__ == "__main__":
    boot.start()
    print(json.dumps(seed(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
