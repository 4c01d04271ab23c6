from django.contrib import admin
from django.utils.html import format_html_join

from leagues.proof.findings import message_of
from leagues.proof.models import Reverification
from leagues.seasons.admin import StageRowsAdmin


@admin.register(Reverification)
class ReverificationAdmin(StageRowsAdmin):
    list_display = ["id", "stage", "outcome", "progress", "differences", "started_by", "started_at"]
    list_filter = ["outcome", "stage__league"]
    list_select_related = ["stage__league", "started_by"]
    search_fields = ["stage__name", "stage__league__name", "stage__league__slug"]
    exclude = ["findings"]
    readonly_fields = ["progress", "report"]

    def progress(self, job: Reverification) -> str:
        return f"{job.checked} of {job.total} matches"

    def report(self, job: Reverification) -> str:
        lines = ((message_of(found), found["stored"], found["expected"]) for found in job.findings)
        return format_html_join("", "<div>{} Stored: {}. Expected: {}.</div>", lines)
