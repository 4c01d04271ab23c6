"""Tags for the auditor's pages."""

import json

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from leagues.proof.models import Reverification
from leagues.web.auditing.action_sentences import REVERIFICATION_STATES

register = template.Library()

_TONES = {"agrees": ("good", "✓"), "differs": ("bad", "✕"), "running": ("", "…")}


@register.simple_tag
def reverification_state(report: Reverification) -> SafeString:
    tone, mark = _TONES.get(report.outcome, ("warn", "!"))
    return format_html('<span class="tag {}">{} {}</span>', tone, mark, REVERIFICATION_STATES[report.outcome])


@register.filter
def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)
