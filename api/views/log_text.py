"""A match's log as plain text."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.renderers import BaseRenderer
from rich.cells import cell_len, set_cell_size

from engine.display.rule_book import Words
from engine.values import Json


class LogRenderer(BaseRenderer):
    """Its view gives the game's `words`. Problems are whole responses, so none comes through here."""

    media_type = "text/plain"
    format = "text"

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if data is None:
            return b""
        events, words = data["events"], (renderer_context or {})["view"].words
        return "\n".join(
            [*_heading(data, words), "", *_events(events, words), "", *_rules(events), ""]
        ).encode()


def _heading(log: Json, words: Words) -> list[str]:
    lines = [
        _("Match %(id)d: %(a)s v %(b)s") % log,
        _("League %(league)s, stage %(stage)d, %(title)s; rules version %(rules_version)d") % log,
        _checked(log, words),
    ]
    if log["seed"]:
        lines.append(_("The seed of its dice: %(seed)s") % log)
    if log["verdict"]:
        lines.append(log["verdict"]["message"])
    if log["part"]:
        lines.append(_("Part %(part)d of %(parts)d. Change part= in the address for the others.") % log)
    return lines


def _checked(log: Json, words: Words) -> str:
    if log["verified"]:
        return _("The replay agrees with the stored result.")
    if not log["complete"]:
        return _("This match sets off too many strikes to show in full. Its result stands.")
    message = _("THE REPLAY DISAGREES WITH THE STORED RESULT: %(hp)s (%(lengths)s: %(turns)d).")
    return message % (log | {"lengths": words.lengths})


def _events(events: list[Json], words: Words) -> list[str]:
    rows = [(words.turn, words.health, _("Rule"), _("Event"))]
    rows += [(str(e["turn"]), ":".join(map(str, e["hp"])), _cited(e["rule"]), e["text"]) for e in events]
    widths = [max(cell_len(row[column]) for row in rows) for column in range(3)]
    return [
        "  ".join(
            [
                " " * (widths[0] - cell_len(turn)) + turn,
                set_cell_size(hp, widths[1]),
                set_cell_size(rule, widths[2]),
                text,
            ]
        )
        for turn, hp, rule, text in rows
    ]


def _rules(events: list[Json]) -> list[str]:
    titles = {_cited(event["rule"]): event["rule"]["title"] for event in events}
    heading = _("Rules cited. [R] marks our ruling; the rest are the original's.")
    return [heading, *(f"  {cited}: {title}" for cited, title in sorted(titles.items()))]


def _cited(rule: Json) -> str:
    return str(rule["id"]) + (" [R]" if rule["ruling"] else "")
