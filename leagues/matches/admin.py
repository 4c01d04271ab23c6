from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from leagues.admin import ReadOnlyAdmin, ReadOnlyInline, reported
from leagues.matches.models import Batch, Match, Standing
from leagues.matches.selectors import log_of, progress_of
from leagues.matches.services.locking import lock_stage
from leagues.matches.services.playing import retry_failed
from leagues.players.actors import Actor
from leagues.seasons.models import Stage


class BatchInline(ReadOnlyInline):
    model = Batch
    fields = ["size", "state", "attempts", "error"]


@admin.register(Stage)
class StageAdmin(ReadOnlyAdmin):
    list_display = ["name", "league", "number", "state", "hold", "deadline", "progress"]
    list_filter = ["state", "hold", "format", "league"]
    list_select_related = ["league"]
    search_fields = ["name", "league__name", "league__slug"]
    inlines = [BatchInline]
    actions = ["lock", "retry"]

    def progress(self, stage: Stage) -> str:
        progress = progress_of(stage)
        return f"{progress.played} of {progress.total}" + (
            f", {progress.failed} failed" if progress.failed else ""
        )

    @admin.action(description="Lock and play")
    def lock(self, request: HttpRequest, stages: QuerySet[Stage]) -> None:
        for stage in stages:
            with reported(request, stage, "locked"):
                lock_stage(stage=stage, actor=Actor.of(request))

    @admin.action(description="Retry failed batches")
    def retry(self, request: HttpRequest, stages: QuerySet[Stage]) -> None:
        for stage in stages:
            with reported(request, stage, "any failed batches were sent again"):
                retry_failed(stage=stage, actor=Actor.of(request))


@admin.register(Match)
class MatchAdmin(ReadOnlyAdmin):
    list_display = ["id", "stage", "round", "a", "b", "score_a", "score_b", "length"]
    list_filter = ["stage__league"]
    list_select_related = ["stage__league", "a", "b"]
    search_fields = ["a__name", "b__name"]
    show_full_result_count = False
    readonly_fields = ["replay_agrees", "log"]

    @admin.display(boolean=True)
    def replay_agrees(self, match: Match) -> bool:
        return log_of(match).verified

    def log(self, match: Match) -> str:
        events = log_of(match).replay.events
        return format_html_join("", "<div>{}. {}</div>", ((event["turn"], event["text"]) for event in events))


@admin.register(Standing)
class StandingAdmin(ReadOnlyAdmin):
    list_display = ["stage", "rank", "place", "points", "wins", "draws", "losses", "decided_by"]
    list_filter = ["stage__league"]
    list_select_related = ["stage__league", "place"]
    search_fields = ["place__name"]
    ordering = ["-stage_id", "position"]
