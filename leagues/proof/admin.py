from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from leagues.proof.findings import as_shown, message_of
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

    @admin.display(description=_("Progress"))
    def progress(self, job: Reverification) -> str:
        return f"{job.checked} / {job.total}"

    @admin.display(description=_("Findings"))
    def report(self, job: Reverification) -> str:
        findings = as_shown(job.stage.league, job.findings)
        return format_html_join("", "<div>{}</div>", ([message_of(found)] for found in findings))
