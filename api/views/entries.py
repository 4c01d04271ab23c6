"""Entries, their sealed sheets and their use counts."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import EntryFilter
from api.serializers.base import DryRunQuery
from api.serializers.entries import (
    AcknowledgementOut,
    EntryIn,
    EntryOut,
    GuestNameIn,
    OwnEntryOut,
    SealedSheetOut,
    SheetIn,
    UsageOut,
)
from api.serializers.stages import ReasonIn
from api.views.base import Endpoint
from engine.values import Json
from leagues.characters.selectors import get_character
from leagues.errors import Forbidden
from leagues.players.models import Scope
from leagues.seasons.selectors.entries import (
    current_submission,
    entries_of,
    entries_owned_by,
    get_entry,
    usage_of,
)
from leagues.seasons.selectors.leagues import is_organiser
from leagues.seasons.services.entries import approve_entry, reject_entry, withdraw
from leagues.seasons.services.guests import rename_guest
from leagues.seasons.services.submitting import enter, submit_sheet


class _TakesSheets(Endpoint):
    limits = {"POST": "submission", "PUT": "submission"}
    queries = {"POST": DryRunQuery, "PUT": DryRunQuery}

    def rate_limit(self) -> str | None:
        limit = super().rate_limit()
        if limit != "submission":
            return limit
        if "entry_id" in self.kwargs:
            for_a_guest = self.entry.owner_id is None
        else:
            for_a_guest = isinstance(self.request.data, dict) and "guest" in self.request.data
        return "guest_submission" if for_a_guest and is_organiser(self.actor, self.league) else limit

    def sent(self, shape: type[SheetIn]) -> Json:
        body = self.body(shape) | self.query
        if "character" in body:
            if self.actor.only_league or not self.actor.may(Scope.PLAY):
                raise Forbidden("scope_needed", _("This token cannot read your library."), "character")
            body["character"] = get_character(self.actor, body["character"])
            body["sheet"] = body["character"].sheet
        return body


class Entries(_TakesSheets):
    filterset_class = EntryFilter

    @extend_schema(operation_id="list_entries", responses=EntryOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(entries_of(self.league), EntryOut)

    @extend_schema(
        operation_id="enter_league",
        request=EntryIn,
        responses={200: AcknowledgementOut, 201: AcknowledgementOut},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Seals a sheet for the open stage. Save the reply: it proves what you sent."""
        reply = enter(league=self.league, actor=self.actor, **self.sent(EntryIn))
        return Response(AcknowledgementOut(reply).data, 201 if reply.submission else 200)


class OneEntry(Endpoint):
    @extend_schema(operation_id="get_entry", responses=EntryOut)
    def get(self, request: Request, slug: str, entry_id: int) -> Response:
        return Response(EntryOut(self.entry).data)

    @extend_schema(operation_id="withdraw_entry", responses={204: None})
    def delete(self, request: Request, slug: str, entry_id: int) -> Response:
        """Sending another sheet brings the entry back."""
        withdraw(entry=self.entry, actor=self.actor)
        return Response(status=204)


class Approve(Endpoint):
    @extend_schema(operation_id="approve_entry", request=None, responses=EntryOut)
    def post(self, request: Request, slug: str, entry_id: int) -> Response:
        self.no_body()
        approve_entry(entry=self.entry, actor=self.actor)
        return Response(EntryOut(get_entry(self.league, entry_id)).data)


class Reject(Endpoint):
    @extend_schema(operation_id="reject_entry", request=ReasonIn, responses=EntryOut)
    def post(self, request: Request, slug: str, entry_id: int) -> Response:
        reject_entry(entry=self.entry, actor=self.actor, **self.body(ReasonIn))
        return Response(EntryOut(get_entry(self.league, entry_id)).data)


class RenameGuest(Endpoint):
    @extend_schema(operation_id="rename_guest", request=GuestNameIn, responses=EntryOut)
    def post(self, request: Request, slug: str, entry_id: int) -> Response:
        """Correct a guest's name, at any time. Stages that have locked keep their results."""
        rename_guest(entry=self.entry, actor=self.actor, **self.body(GuestNameIn))
        return Response(EntryOut(get_entry(self.league, entry_id)).data)


class EntrySheet(_TakesSheets):
    @extend_schema(operation_id="get_sheet", responses=SealedSheetOut)
    def get(self, request: Request, slug: str, entry_id: int) -> Response:
        """Only for whoever sent it, and for its owner once a lock has revealed it."""
        return Response(
            SealedSheetOut(current_submission(self.actor, self.entry), context={"actor": self.actor}).data
        )

    @extend_schema(operation_id="submit_sheet", request=SheetIn, responses=AcknowledgementOut)
    def put(self, request: Request, slug: str, entry_id: int) -> Response:
        """Replaces the sheet for the open stage. Save the reply: it proves what you sent."""
        sent = self.sent(SheetIn)
        reply = submit_sheet(entry=self.entry, actor=self.actor, sheet=sent["sheet"], dry_run=self.is_dry_run)
        return Response(AcknowledgementOut(reply).data)


class EntryUsage(Endpoint):
    @extend_schema(operation_id="get_usage", responses=UsageOut)
    def get(self, request: Request, slug: str, entry_id: int) -> Response:
        """How often each skill was used, and the level that this unlocks."""
        return Response(UsageOut({"skills": usage_of(self.actor, self.entry)}).data)


class MyEntries(Endpoint):
    @extend_schema(operation_id="list_my_entries", responses=OwnEntryOut(many=True))
    def get(self, request: Request) -> Response:
        entries, only = entries_owned_by(self.actor), self.actor.only_league
        return self.page(entries.filter(league=only) if only else entries, OwnEntryOut)
