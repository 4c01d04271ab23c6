"""Attributes that make an element follow the turn being shown: first here, and then in player.js."""

from collections.abc import Sequence
from typing import Any

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from leagues.web.templatetags.site import game_template

register = template.Library()


@register.simple_tag(takes_context=True)
def during(context: Context, first: int, last: int) -> SafeString:
    """The element is hidden on other turns."""
    hidden = "" if first <= context["turn"] <= last else " hidden"
    return format_html('data-from="{}" data-to="{}"{}', first, last, hidden)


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
