"""Showing a loaded sheet on any page. `game` is a game or its name."""

from typing import Any

from django import template
from django.template import Context
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import get_game
from leagues.web.templatetags.site import game_template

register = template.Library()

MOST_DRAWN = 600_000
"""Characters of drawn sheets on one page: some sixty ordinary sheets, or four of the largest."""


@register.simple_tag(takes_context=True)
def sheet_card(
    context: Context, game: AnyGame | str, sheet: Any, rules: Any, *, turns: int = 30, legend: bool = True
) -> str:
    """Its numbers, skills and timeline. The page gives the heading and the frame."""
    return _draw("sheet_card", context, game, sheet, rules, turns, legend)


@register.simple_tag(takes_context=True)
def sheet_timeline(
    context: Context, game: AnyGame | str, sheet: Any, rules: Any, *, turns: int = 30, legend: bool = True
) -> str:
    return _draw("sheet_timeline", context, game, sheet, rules, turns, legend)


def _draw(
    name: str, context: Context, game: AnyGame | str, sheet: Any, rules: Any, turns: int, legend: bool
) -> str:
    page: Any = context.get("request", context)
    if (drawn := getattr(page, "sheets_drawn", 0)) > MOST_DRAWN:
        message = _("This page has no room to draw another sheet. The workshop shows it.")
        return format_html('<p class="empty">{}</p>', message)
    game = get_game(game) if isinstance(game, str) else game
    described = game.display.workshop.describe(sheet, rules, turns)
    html = render_to_string(game_template(game.name, name), {"sheet": described, "legend": legend})
    page.sheets_drawn = drawn + len(html)
    return html
