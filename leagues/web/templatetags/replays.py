"""A replay's lines, and attributes that make an element follow the turn shown: here, then in player.js."""

from collections.abc import Sequence
from functools import cache
from html import escape
from typing import Any

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from engine.display.viewer import Die
from engine.game import AnyGame
from engine.values import Json
from leagues.seasons.models import Stage
from leagues.web.templatetags.site import game_template

register = template.Library()


@register.simple_tag(takes_context=True)
def during(context: Context, first: int, last: int) -> SafeString:
    """The element is hidden on other turns."""
    hidden = "" if first <= context["turn"] <= last else " hidden"
    return mark_safe(f'data-from="{first:d}" data-to="{last:d}"{hidden}')


@register.simple_tag(takes_context=True)
def series(context: Context, values: Sequence[int]) -> SafeString:
    """The element's `--value` is one of `values`, which has a number for each turn of the page's part."""
    now = values[context["turn"] - context["part"].start]
    return format_html('data-series="{}" style="--value: {}"', " ".join(map(str, values)), now)


@register.simple_tag(takes_context=True)
def say(context: Context, what: str, **values: Any) -> SafeString:
    """A phrase in the words of the page's game."""
    words = game_template(context["game"].name, "replay_words")
    return mark_safe(render_to_string(words, {"what": what, **values}).strip())


Line = tuple[Json, str | None, Sequence[Die]]
"""An event, its seat and its dice."""


class LineWriter:
    """A page can have thousands of lines, and a template would take ten times as long over them."""

    def __init__(self, rule_book: str) -> None:
        self._rule_book, self._ours, self._original = rule_book, _("our ruling"), _("original rule")
        self._ending, self._die = cache(self._draw_ending), cache(self._draw_die)

    def write(self, line: Line) -> str:
        event, seat, dice = line
        classes = escape(f"side-{seat or 'none'} event-{event['type']}")
        rolled = f' <span class="dice">{"".join(map(self._die, dice))}</span>' if dice else ""
        text, ending = escape(event["text"]), self._ending(**event["rule"])
        return f'<details class="{classes}"><summary>{text}{rolled}{ending}</details>\n'

    def _draw_ending(self, id: str, title: str, ruling: bool) -> str:
        tag = format_html(' <span class="tag warn">{}</span>', self._ours) if ruling else ""
        html = '{}</summary><a href="{}#{}">{}</a> <small>({})</small>'
        return format_html(html, tag, self._rule_book, id, title, self._ours if ruling else self._original)

    def _draw_die(self, die: Die) -> str:
        html = '<span class="die die-{0} {1}" role="img" aria-label="{2}" title="{2}"></span>'
        return format_html(html, die.value, die.role, die.title)


@register.simple_tag
def line_writer(game: AnyGame, stage: Stage | None) -> LineWriter:
    """Its lines link to the rule book of the stage, if one gave the rules."""
    if stage:
        return LineWriter(reverse("league-rules", args=[stage.league.slug], query={"stage": stage.number}))
    return LineWriter(reverse("rules", query={"game": game.name}))


@register.filter
def written_by(lines: Sequence[Line], writer: LineWriter) -> SafeString:
    return mark_safe("".join(map(writer.write, lines)))
