"""Tags that any page may use."""

from datetime import datetime
from functools import cache
from zoneinfo import ZoneInfo

from django import template
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from leagues.notifications.selectors import unread_by
from leagues.players.models import Player
from leagues.seasons.models import Entry
from leagues.seasons.selectors.doubts import SheetWarning, warnings_for
from leagues.web.caching.parts import small_part
from leagues.web.public.table_rows import named_player
from leagues.web.unsent_forms import Unsent, is_from_our_page

register = template.Library()
register.simple_tag(small_part)


@register.simple_tag
def when(time: datetime, zone: str = "UTC", *, countdown: bool = False) -> SafeString:
    """A time in `zone`, which site.js then rewrites in the viewer's own."""
    shown = time.astimezone(ZoneInfo(zone)).strftime("%Y-%m-%d %H:%M %Z")
    kind = "countdown" if countdown else "local"
    return format_html('<time datetime="{}" data-time="{}">{}</time>', time.isoformat(), kind, shown)


@register.simple_tag(takes_context=True)
def current(context: Context, path: str, *, below: bool = False) -> SafeString:
    """Marks a link to the page being shown or, with `below`, to one above it."""
    here = context["request"].path
    return SafeString('aria-current="page"' if here == path or (below and here.startswith(path)) else "")


@register.filter
def section(path: str) -> str:
    """The name of the link at the top of every page that leads towards this one, if any does."""
    return next(
        (name for start, name in _sections() if path.startswith(start)), "home" if path == "/" else ""
    )


@cache
def _sections() -> list[tuple[str, str]]:
    names = ("workshop", "lab", "rules", "my-leagues", "library")
    return [*((reverse(name), name) for name in names), ("/my/lab/", "lab")]


@register.simple_tag(takes_context=True)
def absolute(context: Context, path: str) -> str:
    return str(context["request"].build_absolute_uri(path))


@register.simple_tag(takes_context=True)
def sheet_warnings(context: Context) -> list[SheetWarning]:
    """The reader's sheets that would sit an open stage out."""
    user = context.get("user")
    return warnings_for(user) if user and user.is_authenticated else []


register.filter("unread", unread_by)


@register.filter
def player_link(who: Player | Entry | None) -> SafeString:
    """A username, linked if its owner has a page; or a guest's name."""
    player, name = (who.owner, who.player_name) if isinstance(who, Entry) else (who, who or "")
    return named_player(str(name or ""), bool(player and player.has_a_page))


@register.filter
def game_template(game: str, name: str) -> str:
    """For `{% include league.game|game_template:"sheet" %}`."""
    return f"web/games/{game}/{name}.html"


@register.simple_tag(takes_context=True)
def unsent_from_here(context: Context) -> Unsent | None:
    """For a form that failed the CSRF check. Another site's is never offered: that would do its forging."""
    return Unsent.of(context["request"]) if is_from_our_page(context["request"]) else None
