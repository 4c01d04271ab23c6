"""What Discord asks of a sender, and an event as its message.

What users typed stays text: it pings nobody, and formats nothing.
"""

import re
from datetime import datetime
from importlib import metadata
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.encoding import iri_to_uri
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.matches.corrections import Correction
from leagues.names import one_line
from leagues.seasons.models import Stage
from leagues.webhooks.models import Event

LONGEST_MESSAGE = 2000
_LONGEST_NAME = 80
_SUPPRESS_EMBEDS = 4
_OWN_HOST = re.compile(r"(\w+\.)?discord(app)?\.com")


def url_to_post(url: str) -> str:
    """A channel's URL as Discord wants it called."""
    parts = urlsplit(url)
    if _OWN_HOST.fullmatch(parts.hostname or ""):
        # The URL that Discord hands out names no version, and the default gives Retry-After in milliseconds.
        parts = parts._replace(path=re.sub(r"^/api/(v[67]/)?webhooks/", "/api/v10/webhooks/", parts.path))
    # Without `wait=true`, it answers 2xx even for a message that it then drops.
    others = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] != "wait"]
    return parts._replace(query="&".join([*others, "wait=true"])).geturl()


def user_agent() -> str:
    """Discord may block a request with any other form."""
    site = iri_to_uri(settings.PUBLIC_URL or "http://localhost")
    return f"DiscordBot ({site}, {metadata.version('flipflop-league')}) Flip-Flop-League"


def discord_message(message: Json) -> Json:
    data = message["data"]
    lines = [f"**{as_text(data['league']['name'])}**", *_news(message["type"], data)]
    link = [f"<{url}>"] if (url := data["league"]["url"]) else []
    # Whole lines go, since a cut could part a backslash from what it escapes.
    while lines and _length("\n".join(lines + link)) > LONGEST_MESSAGE:
        lines.pop()
    return {"content": "\n".join(lines + link), "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}


def as_text(name: str) -> str:
    name = one_line(name)
    if len(name) > _LONGEST_NAME:
        name = name[: _LONGEST_NAME - 1] + "…"
    # Discord drops a backslash before any punctuation. The zero-width spaces break mentions and links.
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", name)
    return escaped.replace("@", "@\u200b").replace("/", "/\u200b")


def _news(event: str, data: Json) -> list[str]:
    if "stage" not in data:
        return [_("This webhook works.")]
    stage = data["stage"]
    words = {"stage": as_text(stage["name"]), "entrants": stage.get("entrants")}
    if stage["deadline"]:  # Each reader sees it on their own clock.
        seconds = int(datetime.fromisoformat(stage["deadline"]).timestamp())
        words["deadline"] = f"<t:{seconds}:f> (<t:{seconds}:R>)"
    if event == Event.OPENED:
        due = [_("Sheets are due %(deadline)s.") % words] if stage["deadline"] else []
        return [_("%(stage)s is open.") % words, *due]
    if event == Event.DEADLINE_NEAR:
        return [_("Sheets for %(stage)s are due %(deadline)s.") % words]
    if event == Event.HELD:
        return [_("%(stage)s did not lock at its deadline.") % words, str(Stage.Hold(stage["hold"]).label)]
    if event == Event.LOCKED:
        return [_("%(stage)s has locked, with %(entrants)d entrants.") % words]
    if event == Event.VOIDED:
        reason = _("Reason given: %(reason)s") % {"reason": as_text(data["reason"])}
        return [_("The lock of %(stage)s was voided. The sheets that played are public.") % words, reason]
    champions, leaders = data["champions"], list(map(_leader, data["leaders"]))
    if event == Event.CORRECTED:
        changes = {key: data[key] for key in ("champions", "former_champions", "through", "out")}
        told = Correction(data["ruling"], **changes).sentences(as_text)
        return [_("A ruling has changed the result of %(stage)s.") % words, *told, *leaders]
    crowned = (_("Champion: %(name)s") % {"name": as_text(name)} for name in champions)
    return [_("%(stage)s has finished.") % words, *crowned, *leaders]


def _leader(leader: Json) -> str:
    mark = " ({})".format(_("Withdrawn")) if leader["withdrawn"] else ""
    return f"{leader['rank']}\\. {as_text(leader['name'])}{mark}"


def _length(text: str) -> int:
    """In UTF-16 units, the stricter way to count."""
    return len(text.encode("utf-16-le", "replace")) // 2
