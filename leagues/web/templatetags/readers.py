"""Tags for whatever on a page depends on who reads it.

A cached page is drawn for a stranger. So outside these tags `user` is always a stranger there.
"""

from typing import Any

from django import template
from django.template import Context, Engine
from django.utils.safestring import SafeString, mark_safe

from leagues.web.caching import gaps

register = template.Library()


@register.simple_block_tag(takes_context=True)
def only_for(context: Context, content: str, audience: str, of: int | None = None) -> SafeString:
    """For "strangers", "players", the "organisers" of a league's id, or the "owner" with an account's id.

    The content is drawn for everyone and is cached, so it must be public: a link, or a mark. It has no gaps.
    """
    return mark_safe(gaps.only_for(context["request"], content, audience, of))


@register.simple_tag(takes_context=True)
def personal(context: Context, name: str, **values: Any) -> SafeString:
    """Draws a template for each reader. It has only the request and `values`, which must be public JSON."""
    request = context["request"]
    own = {"request": request, "user": request.user, "csrf_token": context.get("csrf_token")}
    drawn = Engine.get_default().get_template(name).render(context.new(values | own))
    left = request.META.get(gaps.GAPS)
    return mark_safe(left.leave(gaps.Gap(name, values), drawn) if left else drawn)
