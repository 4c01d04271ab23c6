"""A game's own words on shared pages, and the marks that any rule book uses. `game` is a name."""

from functools import cache

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from engine.games import GAMES, get_game
from engine.values import Json

register = template.Library()


@register.simple_tag
def our_ruling() -> SafeString:
    return format_html('<span class="tag ours">{}</span>', _("Our ruling"))


@register.simple_tag
def rule_term(rule: Json) -> SafeString:
    """The name of a rule that logs cite, with the anchor that they link to."""
    mark = our_ruling() if rule["ruling"] else ""
    return format_html('<dt id="{0}"><a href="#{0}">{1}</a> {2}</dt>', rule["id"], rule["title"], mark)


@register.simple_tag
def game_names() -> tuple[str, ...]:
    return GAMES


@register.filter
def game_title(game: str) -> str:
    return get_game(game).title


@register.filter
def has_dice(game: str) -> bool:
    return get_game(game).has_dice


@register.filter
def has_levels(game: str) -> bool:
    """Levels are earned by uses, so a game that counts none has none."""
    return "use" in get_game(game).display.level_up.settings()


@register.filter
def pick_name(pick: str, game: str) -> str:
    return get_game(game).display.pick_name(pick)


@register.filter
def word(game: str, name: str) -> str:
    """One of the game's `Words`."""
    return str(getattr(_words(game, get_language()), name))


@cache
def _words(game: str, _language: str) -> object:
    return get_game(game).display.rule_book.words()
