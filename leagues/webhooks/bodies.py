"""What a delivery says. It holds only what anyone who can see the league can see, and no username."""

import json
from datetime import UTC, datetime

from django.conf import settings
from django.utils import translation

from engine.game import Json
from leagues.seasons.models import League, Stage
from leagues.webhooks.discord import discord_message
from leagues.webhooks.models import Event, Webhook

MOST_NAMES = 10
_PODIUM = 3


def body_of(webhook: Webhook, event: str, at: datetime, stage: Stage | None = None, hold: str = "") -> str:
    data: Json = {"league": _league(webhook.league)}
    if stage:
        deadline = _time(stage.deadline) if stage.deadline else None
        data["stage"] = {"number": stage.number, "name": stage.name, "deadline": deadline}
        if event == Event.HELD:
            data["stage"]["hold"] = hold
        if event in (Event.LOCKED, Event.FINISHED):
            data["stage"]["entrants"] = stage.entrants
        if event == Event.FINISHED:
            data |= _results(webhook.league, stage)
    message = {"type": event, "timestamp": _time(at), "data": data}
    if webhook.style != Webhook.Style.DISCORD:
        return json.dumps(message)
    with translation.override(webhook.language):
        if stage:
            data["stage"]["name"] = stage.title
        return json.dumps(discord_message(message))


def _league(league: League) -> Json:
    url = settings.PUBLIC_URL + league.get_absolute_url() if settings.PUBLIC_URL else None
    return {"slug": league.slug, "name": league.name, "url": url}


def _results(league: League, stage: Stage) -> Json:
    best = stage.standings.filter(row__rank__lte=_PODIUM, place__disqualified=False).select_related("place")
    is_last = not league.stages.filter(number__gt=stage.number).exists()
    return {
        "leaders": [
            {"rank": each.row["rank"], "group": each.place.group, "name": each.place.name}
            for each in best.order_by("row__rank", "position")[:MOST_NAMES]
        ],
        "champions": [champion["name"] for champion in league.champions[:MOST_NAMES]] if is_last else [],
    }


def _time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
