"""Figures and names on the lab's pages."""

from typing import Any

from django import template

from engine.game import AnyGame
from engine.games import get_game

register = template.Library()


@register.filter
def has_lab(game: AnyGame | str) -> bool:
    return (get_game(game) if isinstance(game, str) else game).lab is not None


@register.filter
def percent(share: float) -> str:
    return f"{share:.1%}"


@register.filter
def signed(number: float) -> str:
    text = f"{number:+.2f}" if isinstance(number, float) else f"{number:+}"
    return text.replace("-", "−") if float(text) else text[1:]


@register.filter
def made_of(sheet: Any, game: AnyGame) -> str:
    """What a build picks, on one line."""
    return " · ".join(
        game.display.pick_name(pick) + (f" Lv{lv}" if lv > 1 else "") for pick, lv in game.picks(sheet)
    )
