"""What is sent to a webhook: the body, and its signature."""

import hmac
import json
import secrets
from base64 import b64decode, b64encode
from dataclasses import asdict
from datetime import UTC, datetime

from django.conf import settings
from django.utils import translation

from engine.values import Json
from leagues.matches.corrections import MOST_NAMES, correction_of, leaders_of
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.matchdays import matchdays_of
from leagues.webhooks.discord import discord_message
from leagues.webhooks.models import Event, Webhook


def body_of(
    webhook: Webhook, event: str, at: datetime, stage: Stage | None = None, details: Json | None = None
) -> str:
    """`details` are those of the event's trail record, if it has one."""
    data: Json = {"league": _league(webhook.league)}
    if stage:
        deadline = _time(stage.deadline) if stage.deadline else None
        data["stage"] = {"number": stage.number, "name": stage.name, "deadline": deadline}
        if stage.has_matchdays or (details and "matchday" in details):
            number = (details or {}).get(
                "matchday", stage.last_played if event == Event.CORRECTED else stage.matchday
            )
            data["stage"]["matchday"] = {"number": number, "of": matchdays_of(stage)}
        if details and event == Event.VOIDED:
            data["reason"] = details["reason"]
        if details and event == Event.HELD:
            data["stage"]["hold"] = details["reason"]
        if event in (Event.LOCKED, Event.MATCHDAY_FINISHED, Event.FINISHED, Event.CORRECTED):
            data["stage"]["entrants"] = stage.entrants
        if event in (Event.MATCHDAY_FINISHED, Event.FINISHED, Event.CORRECTED):
            data |= _results(webhook.league, stage)
        if details and event == Event.CORRECTED:
            data |= asdict(correction_of(webhook.league, details))
    message = {"type": event, "timestamp": _time(at), "data": data}
    if webhook.style != Webhook.Style.DISCORD:
        return json.dumps(message)
    with translation.override(webhook.language):
        if stage:
            is_of_a_day = "matchday" in data["stage"] and event not in (Event.FINISHED, Event.CORRECTED)
            title = stage.title_of(data["stage"]["matchday"]["number"]) if is_of_a_day else stage.title
            data["stage"]["name"] = title
        return json.dumps(discord_message(message))


def _league(league: League) -> Json:
    url = settings.PUBLIC_URL + league.get_absolute_url() if settings.PUBLIC_URL else None
    return {"slug": league.slug, "name": league.name, "url": url}


def _results(league: League, stage: Stage) -> Json:
    is_last = not league.stages.filter(number__gt=stage.number).exists()
    return {
        "leaders": [
            {
                "rank": each.row["rank"],
                "group": each.place.group,
                "name": each.place.name,
                "withdrawn": each.place.entry.is_withdrawn,
            }
            for each in leaders_of(stage)
        ],
        "champions": [champion["name"] for champion in league.champions[:MOST_NAMES]] if is_last else [],
    }


def _time(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


_PREFIX = "whsec_"


def new_signing_secret() -> str:
    return _PREFIX + b64encode(secrets.token_bytes(32)).decode()


def signed_headers(secret: str, message_id: str, at: datetime, body: bytes) -> dict[str, str]:
    timestamp = str(int(at.timestamp()))
    key = b64decode(secret.removeprefix(_PREFIX))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
