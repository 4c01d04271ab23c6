from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from leagues.admin import ReadOnlyAdmin, ReadOnlyInline, in_turn, reported
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Place, Staff, Stage, Standing, Submission, UseCount, bulk_of
from leagues.seasons.services.leagues import change_league
from leagues.seasons.settings import Visibility

_TAKEN_DOWN = ("taken_down_at", admin.EmptyFieldListFilter)


class StageRowsAdmin(ReadOnlyAdmin):
    """For rows that are each listed with their stage."""

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer(*bulk_of("stage__"))


class StageInline(ReadOnlyInline):
    model = Stage
    fields = ["number", "name", "plan_settings", "state", "deadline", "entrants", "total"]


class StaffInline(ReadOnlyInline):
    model = Staff
    fields = ["player", "role"]


@admin.register(League)
class LeagueAdmin(ReadOnlyAdmin):
    list_display = ["name", "game", "visibility", "entry_count", "created_by", "created_at", "pages"]
    list_filter = ["visibility", "game", "levels", "featured", "awaits_listing", _TAKEN_DOWN]
    list_select_related = ["created_by"]
    search_fields = ["name", "slug", "description", "created_by__username"]
    inlines = [StageInline, StaffInline]
    actions = ["make_private", "make_public"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[League]:
        return League.objects.annotate(entry_count=Count("entries")).order_by("-pk")

    @admin.display(description=_("Entries"), ordering="entry_count")
    def entry_count(self, league: League) -> int:
        return int(vars(league)["entry_count"])

    @admin.display(description=_("Pages"))
    def pages(self, league: League) -> str:
        """Whatever the admin cannot change, a site admin can in the league's console."""
        links = [("console", _("Console")), ("audit", _("Audit")), ("moderate-league", _("Moderation"))]
        urls = ((reverse(name, args=[league.slug]), label) for name, label in links)
        return format_html_join(" · ", '<a href="{}">{}</a>', urls)

    @admin.action(description=_("Make private"))
    def make_private(self, request: HttpRequest, leagues: QuerySet[League]) -> None:
        self._set_visibility(request, leagues, Visibility.PRIVATE)

    @admin.action(description=_("Make public"))
    def make_public(self, request: HttpRequest, leagues: QuerySet[League]) -> None:
        self._set_visibility(request, leagues, Visibility.PUBLIC)

    def _set_visibility(
        self, request: HttpRequest, leagues: QuerySet[League], visibility: Visibility
    ) -> None:
        for league in in_turn(leagues):
            with reported(request, league, str(visibility.label)):
                change_league(league=league, actor=Actor.of(request), visibility=visibility)


class ReceiptInline(ReadOnlyInline):
    """Never the text, the sheet or the salt."""

    model = Submission
    fields = ["submitted_at", "stage", "submitted_by", "token_name", "receipt"]


@admin.register(Entry)
class EntryAdmin(ReadOnlyAdmin):
    list_display = ["name", "league", "player", "status", "entered_at", "withdrawn_at"]
    list_filter = ["status", "suspended", "league"]
    list_select_related = ["league", "owner"]
    search_fields = ["name", "guest", "owner__username"]
    exclude = ["name_key", "former_names", "brought"]  # They may hold what is masked.
    inlines = [ReceiptInline]

    @admin.display(description=_("Player"))
    def player(self, entry: Entry) -> str | None:
        return entry.player_name


class UseCountInline(ReadOnlyInline):
    model = UseCount
    exclude = ["label"]
    readonly_fields = ["shown_label"]

    @admin.display(description=_("Label"))
    def shown_label(self, count: UseCount) -> str:
        return count.place.stage.league.masks.label(count.place.entry_id, count.label)


@admin.register(Place)
class PlaceAdmin(StageRowsAdmin):
    list_display = ["name", "stage", "seed", "carried_over"]
    list_filter = ["stage__league"]
    list_select_related = ["stage__league"]
    search_fields = ["name"]
    exclude = ["sheet", "earlier"]
    readonly_fields = ["revealed_sheet"]
    inlines = [UseCountInline]

    @admin.display(description=_("Sheet"))
    def revealed_sheet(self, place: Place) -> str:
        return str(place.shown_sheet)


@admin.register(Standing)
class StandingAdmin(StageRowsAdmin):
    list_display = ["stage", "group", "__str__", "points", "rating"]
    list_filter = ["stage__league"]
    list_select_related = ["stage__league", "place"]
    search_fields = ["place__name"]
    ordering = ["-stage_id", "position"]

    @admin.display(description=_("Group"), ordering="place__group")
    def group(self, standing: Standing) -> int:
        return standing.place.group

    @admin.display(description=_("Points"))
    def points(self, standing: Standing) -> float:
        return standing.stage_row.points
