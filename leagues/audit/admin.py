import json

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from engine.games import get_game
from leagues.admin import ReadOnlyAdmin
from leagues.audit.models import Record


@admin.register(Record)
class RecordAdmin(ReadOnlyAdmin):
    list_display = ["at", "league", "number", "action", "actor"]
    list_filter = ["action", "trail__league"]
    list_select_related = ["trail__league"]
    search_help_text = _("An account's opaque id, a record's hash or a receipt.")
    search_fields = ["=actor", "=hash", "details__receipt"]
    exclude = ["details"]
    readonly_fields = ["shown_details"]

    @admin.display(description=_("League"), ordering="trail__league")
    def league(self, record: Record) -> str:
        return str(record.trail.league)

    @admin.display(description=_("Details"))
    def shown_details(self, record: Record) -> str:
        league = record.trail.league
        shown = league.masks.details(get_game(league.game), record.action, record.details)
        return json.dumps(shown, ensure_ascii=False)
