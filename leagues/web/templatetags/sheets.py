"""Showing a loaded sheet on any page. `game` is a game or its name."""

from typing import Any

from django import template
from django.template.loader import render_to_string

from engine.game import AnyGame
from engine.games import get_game
from leagues.web.templatetags.site import game_template

register = template.Library()


@register.simple_tag
def sheet_card(game: AnyGame | str, sheet: Any, rules: Any, *, turns: int = 30, legend: bool = True) -> str:
    """Its numbers, skills and timeline. The page gives the heading and the frame."""
    return _draw("sheet_card", game, sheet, rules, turns, legend)


@register.simple_tag
def sheet_timeline(
    game: AnyGame | str, sheet: Any, rules: Any, *, turns: int = 30, legend: bool = True
) -> str:
    return _draw("sheet_timeline", game, sheet, rules, turns, legend)


def _draw(name: str, game: AnyGame | str, sheet: Any, rules: Any, turns: int, legend: bool) -> str:
    game = get_game(game) if isinstance(game, str) else game
    described = game.display.workshop.describe(sheet, rules, turns)
    return render_to_string(game_template(game.name, name), {"sheet": described, "legend": legend})
