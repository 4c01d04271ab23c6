"""Starting the next season of a series."""

from typing import Any

from leagues.database import writing
from leagues.long_requests import Lane
from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import require_organiser, wait_if_large
from leagues.seasons.selectors.series import players_to_ask_back
from leagues.seasons.services.leagues import copy_league
from leagues.seasons.services.people import invite_all
from leagues.webhooks.services import copy_webhooks


def start_next_season(
    *, league: League, actor: Actor, invite_players: bool = True, keep_webhooks: bool = False, **settings: Any
) -> League:
    require_organiser(actor, league)
    wait_if_large(league, Lane.CHANGES)  # Each of its players may be invited.
    with writing():
        copy = copy_league(league=league, actor=actor, **settings)
        if invite_players:
            invite_all(league=copy, actor=actor, players=players_to_ask_back(league), is_return=True)
        if keep_webhooks:
            copy_webhooks(source=league, league=copy, actor=actor)
    return copy
