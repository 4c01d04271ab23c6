"""Faces for entries and library characters.

`{% portrait entry %}` is its picture, or an emblem drawn from its name; `{% portrait entry 96 %}` sets the
size in pixels. It needs no style sheet. It makes no query if the page has `league`, or the entry's is loaded.

`entry.story` is plain text. `{% entry_story entry %}` shows it.
"""

from functools import lru_cache
from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString

from leagues.characters.models import Character
from leagues.seasons.models import Entry, League
from leagues.web.emblems import Emblem

register = template.Library()

_STYLE = "flex:none;vertical-align:middle;border-radius:22%;object-fit:cover"


@register.simple_tag(takes_context=True)
def portrait(context: Context, who: Entry | Character, size: int = 32) -> SafeString:
    if not who.picture_id or getattr(who, "picture_masked", False):
        return emblem(who.name, size)
    league = context.get("league")
    if isinstance(who, Entry) and isinstance(league, League) and league.pk == who.league_id:
        who.league = league
    image = '<img class="portrait" src="{0}" alt="" width="{1}" height="{1}" loading="lazy" style="{2}">'
    return format_html(image, who.picture_url, size, _STYLE)


@register.simple_tag
@lru_cache(maxsize=1024)
def emblem(name: str, size: int = 32) -> SafeString:
    figure = Emblem.of(name)
    return format_html(
        '<svg class="portrait" viewBox="-1 -1 7 7" width="{0}" height="{0}" aria-hidden="true" '
        'style="{1};background:{2}"><path fill="{3}" d="{4}"/></svg>',
        size,
        _STYLE,
        figure.ground,
        figure.ink,
        "".join(f"M{x} {y}h1v1h-1z" for x, y in figure.filled),
    )


@register.filter
def hue(name: str) -> int:
    return Emblem.of(name).hue


@register.inclusion_tag("web/player/story.html")
def entry_story(entry: Entry) -> dict[str, Any]:
    return {"entry": entry}
