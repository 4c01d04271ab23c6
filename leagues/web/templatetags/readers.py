"""Tags for whatever on a page depends on who reads it.

A cached page is drawn for a stranger. So outside these tags `user` is always a stranger there.
"""

from typing import Any

from django import template
from django.template import Context
from django.template.loader import get_template
from django.utils.safestring import SafeString, mark_safe

from leagues.web.caching.gaps import GAPS, Gap, is_among

register = template.Library()


@register.simple_block_tag(takes_context=True)
def only_for(context: Context, content: str, audience: str, of: int | None = None) -> SafeString:
    """For "strangers", "players", the "organisers" of a league's id, or the "owner" with an account's id.

    The content is drawn for everyone and is cached, so it must be public: a link, or a mark. It has no gaps.
    """
    request = context["request"]
    if gaps := request.META.get(GAPS):
        shown = content if audience == "strangers" else ""
        return mark_safe(gaps.leave(Gap(audience=audience, of=of, text="" if shown else content), shown))
    return mark_safe(content if is_among(request, audience, of) else "")


@register.simple_tag(takes_context=True)
def personal(context: Context, name: str, **values: Any) -> SafeString:
    """Draws a template for each reader. It has only the request and `values`, which must be public JSON."""
    request = context["request"]
    drawn = get_template(name).render(values, request)
    gaps = request.META.get(GAPS)
    return mark_safe(gaps.leave(Gap(name, values), drawn) if gaps else drawn)
