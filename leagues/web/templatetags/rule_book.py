"""The marks that any game's rule book uses."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from engine.game import Json

register = template.Library()


@register.simple_tag
def our_ruling() -> SafeString:
    return format_html('<span class="tag ours">{}</span>', _("Our ruling"))


@register.simple_tag
def rule_term(rule: Json) -> SafeString:
    """The name of a rule that logs cite, with the anchor that they link to."""
    mark = our_ruling() if rule["ruling"] else ""
    return format_html('<dt id="{0}"><a href="#{0}">{1}</a> {2}</dt>', rule["id"], rule["title"], mark)
