"""Tags for the auditor's pages."""

import json

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from leagues.proof.models import Reverification

register = template.Library()

REVERIFICATION_STATES = {
    "running": _("Being checked"),
    "agrees": _("Everything agrees"),
    "differs": _("Differences found"),
    "incomplete": _("Partly checked"),
    "overtaken": _("Overtaken by a ruling"),
    "failed": _("Could not finish"),
}
_TONES = {"agrees": ("good", "✓"), "differs": ("bad", "✕"), "running": ("", "…")}


@register.simple_tag
def reverification_state(report: Reverification) -> SafeString:
    tone, mark = _TONES.get(report.outcome, ("warn", "!"))
    return format_html('<span class="tag {}">{} {}</span>', tone, mark, REVERIFICATION_STATES[report.outcome])


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
