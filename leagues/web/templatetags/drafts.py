"""`{% keep_draft %}`, inside a form, has the browser's tab keep what is typed or chosen until it is saved.

A page has at most one such form. Never use it on one that asks for a secret. `form-drafts.js` does the rest.
"""

from django import template
from django.template import Context
from django.utils.crypto import salted_hmac

from engine.values import Json

register = template.Library()


@register.inclusion_tag("web/forms/draft.html", takes_context=True)
def keep_draft(
    context: Context, *stored: object, name: str = "", address: str = "", hidden: str = "", later: str = ""
) -> Json:
    """`stored` is what the form would replace. Once that has changed, its draft is offered and not filled in.

    Forms of one `name` share a draft. `address` is the page that shows the form, if this one only answers it.
    `hidden` lists hidden fields to keep too, and `later` fields to fill in when another form leads here.
    """
    return {
        "name": name or address or context["request"].get_full_path(),
        "version": salted_hmac("draft", "\0".join(map(str, stored))).hexdigest(),
        "address": address,
        "hidden": hidden,
        "later": later,
    }
