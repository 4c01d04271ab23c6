"""Everything held about one player."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.db.models import Prefetch, QuerySet

from leagues.audit.models import Record
from leagues.characters.models import Character
from leagues.characters.selectors import library
from leagues.lab.models import LabJob
from leagues.lab.selectors import jobs_with_results
from leagues.long_requests import Lane, wait_for_turn
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.players.models import Player, Token
from leagues.seasons.models import (
    Absence,
    Bar,
    Entry,
    Farewell,
    Invitation,
    League,
    Offer,
    Place,
    Staff,
    Stage,
)
from leagues.seasons.selectors.agenda import bars_on
from leagues.seasons.selectors.entries import readable_submissions, with_readable_text

_FEW_ROWS = 1000
_STAGES = Stage.objects.only("number")


@dataclass(frozen=True)
class Export:
    """Its longest lists are read as they are written, and only once."""

    player: Player
    tokens: QuerySet[Token]
    providers: QuerySet[SocialAccount]
    characters: QuerySet[Character]
    entries: Iterator[Entry]
    """Each with its `readable` submissions, and those that are `sealed` from their owner."""
    sent_for_guests: Iterator[Mapping[str, Any]]
    founded: QuerySet[League]
    roles: QuerySet[Staff]
    offers: QuerySet[Offer]
    invitations: QuerySet[Invitation]
    bars: QuerySet[Bar]
    deleted_leagues: QuerySet[Farewell]
    rulings: QuerySet[Ruling]
    lab_jobs: QuerySet[LabJob]
    actions: Iterator[Mapping[str, Any]]


def export_account(actor: Actor) -> Export:
    player = actor.signed_in()
    actions = Record.objects.filter(actor=player.opaque_id).order_by("pk")
    if any(rows[_FEW_ROWS:].exists() for rows in (actions, Place.objects.filter(entry__owner=player))):
        wait_for_turn(Lane.READS)
    # A stage's row can be megabytes, so it is read once and not with each row that names it.
    entries = player.entries.select_related("picture").prefetch_related(
        "league",
        Prefetch("places", Place.objects.select_related("standing").order_by("pk")),
        Prefetch("absences", Absence.objects.order_by("pk")),
        *(Prefetch(f"{rows}__stage", _STAGES) for rows in ("places", "absences")),
    )
    for_guests = player.submissions.exclude(entry__owner=player).order_by("pk")
    receipts = for_guests.values(
        "stage__league__slug", "stage__number", "entry", "receipt", "submitted_at", "token_name"
    )
    return Export(
        player=player,
        tokens=player.tokens.select_related("league").order_by("pk"),
        providers=SocialAccount.objects.filter(user=player).order_by("pk"),
        characters=library(actor).select_related("picture").order_by("pk"),
        entries=(_with_submissions(actor, entry) for entry in entries.order_by("pk").iterator(100)),
        sent_for_guests=receipts.iterator(),
        founded=player.founded.order_by("pk"),
        roles=player.posts.select_related("league").order_by("pk"),
        offers=player.offers.select_related("league").order_by("pk"),
        invitations=player.invitations.select_related("league").order_by("pk"),
        bars=bars_on(actor),
        deleted_leagues=player.farewells.order_by("pk"),
        rulings=Ruling.objects.filter(made_by=player).prefetch_related("stage__league").order_by("pk"),
        lab_jobs=jobs_with_results(actor),
        actions=actions.values("trail__league__slug", "number", "at", "action").iterator(),
    )


def _with_submissions(actor: Actor, entry: Entry) -> Entry:
    readable = readable_submissions(actor, entry).prefetch_related(Prefetch("stage", _STAGES)).order_by("pk")
    sealed = entry.submissions.exclude(pk__in=readable.values("pk")).defer("text", "sheet", "salt")
    vars(entry).update(
        readable=[with_readable_text(actor, each) for each in readable],
        sealed=sealed.prefetch_related(Prefetch("stage", _STAGES)).order_by("pk"),
    )
    return entry
