from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from leagues.admin import ReadOnlyAdmin, ReadOnlyInline, in_turn, reported
from leagues.errors import Conflict
from leagues.matches.models import Batch, Match, Ruling
from leagues.matches.selectors.matches import log_of
from leagues.matches.selectors.progress import progress_of
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import retry_failed
from leagues.players.actors import Actor
from leagues.seasons.admin import StageRowsAdmin
from leagues.seasons.models import Stage


class BatchInline(ReadOnlyInline):
    model = Batch
    fields = ["size", "state", "attempts", "error"]


@admin.register(Stage)
class StageAdmin(ReadOnlyAdmin):
    list_display = ["name", "league", "number", "state", "hold", "deadline", "progress"]
    list_filter = ["state", "league"]
    list_select_related = ["league"]
    search_fields = ["name", "league__name", "league__slug"]
    inlines = [BatchInline]
    actions = ["lock", "retry"]

    @admin.display(description=_("Progress"))
    def progress(self, stage: Stage) -> str:
        progress = progress_of(stage)
        failed = gettext(", %(count)d failed") % {"count": progress.failed} if progress.failed else ""
        return f"{progress.played} / {progress.total}{failed}"

    @admin.action(description=_("Lock and play"))
    def lock(self, request: HttpRequest, stages: QuerySet[Stage]) -> None:
        for stage in in_turn(stages):
            was_locked = stage.last_locked == stage.matchday
            with reported(
                request, stage, gettext("was locked already") if was_locked else gettext("is now locked")
            ):
                lock_stage(stage=stage, actor=Actor.of(request), matchday=stage.matchday)

    @admin.action(description=_("Retry failed batches"))
    def retry(self, request: HttpRequest, stages: QuerySet[Stage]) -> None:
        for stage in in_turn(stages):
            with reported(request, stage, gettext("any failed batches were sent again")):
                retry_failed(stage=stage, actor=Actor.of(request))


@admin.register(Match)
class MatchAdmin(StageRowsAdmin):
    list_display = ["id", "stage", "round", "a", "b", "score_a", "score_b", "length"]
    list_filter = ["stage__league"]
    list_select_related = ["stage__league", "a", "b"]
    search_fields = ["a__name", "b__name"]
    show_full_result_count = False
    readonly_fields = ["verdict_in_force", "log"]

    @admin.display(description=_("Organiser's ruling"))
    def verdict_in_force(self, match: Match) -> str:
        return str(match.ruled or self.get_empty_value_display())

    @admin.display(description=_("Log"))
    def log(self, match: Match) -> str:
        try:
            log = log_of(match)
        except Conflict as refusal:
            return str(refusal)
        verdict = (
            gettext("The replay agrees with this row.")
            if log.verified
            else gettext("THE REPLAY DISAGREES WITH THIS ROW.")
        )
        lines = [verdict, *(f"{event['turn']}. {event['text']}" for event in log.replay.events)]
        return format_html_join("", "<div>{}</div>", ([line] for line in lines))


@admin.register(Ruling)
class RulingAdmin(StageRowsAdmin):
    list_display = ["stage", "number", "kind", "reason", "made_by", "made_at"]
    list_filter = ["kind", "stage__league"]
    list_select_related = ["stage__league", "made_by"]
    search_fields = ["reason"]
