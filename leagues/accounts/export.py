"""Everything held about one player."""

from dataclasses import dataclass

from allauth.socialaccount.models import SocialAccount
from django.db.models import Prefetch, QuerySet

from leagues.audit.models import Record
from leagues.characters.models import Character
from leagues.characters.selectors import library
from leagues.lab.models import LabJob
from leagues.lab.selectors import jobs_with_results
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
    Submission,
)
from leagues.seasons.selectors.agenda import bars_on
from leagues.seasons.selectors.entries import readable_submissions, with_readable_text


@dataclass(frozen=True)
class Export:
    player: Player
    tokens: QuerySet[Token]
    providers: QuerySet[SocialAccount]
    characters: QuerySet[Character]
    entries: list[Entry]
    """Each with its `readable` submissions, and those that are `sealed` from their owner."""
    sent_for_guests: QuerySet[Submission]
    founded: QuerySet[League]
    roles: QuerySet[Staff]
    offers: QuerySet[Offer]
    invitations: QuerySet[Invitation]
    bars: QuerySet[Bar]
    deleted_leagues: QuerySet[Farewell]
    rulings: QuerySet[Ruling]
    lab_jobs: QuerySet[LabJob]
    actions: QuerySet[Record]


def export_account(actor: Actor) -> Export:
    player = actor.signed_in()
    entries = player.entries.select_related("league", "picture").prefetch_related(
        Prefetch("places", Place.objects.select_related("stage", "standing").order_by("pk")),
        Prefetch("absences", Absence.objects.select_related("stage").order_by("pk")),
    )
    for_guests = player.submissions.exclude(entry__owner=player).select_related("stage__league")
    actions = Record.objects.filter(actor=player.opaque_id).select_related("trail__league")
    return Export(
        player=player,
        tokens=player.tokens.select_related("league").order_by("pk"),
        providers=SocialAccount.objects.filter(user=player).order_by("pk"),
        characters=library(actor).select_related("picture").order_by("pk"),
        entries=[_with_submissions(actor, entry) for entry in entries.order_by("pk")],
        sent_for_guests=for_guests.defer("text", "sheet", "salt").order_by("pk"),
        founded=player.founded.order_by("pk"),
        roles=player.posts.select_related("league").order_by("pk"),
        offers=player.offers.select_related("league").order_by("pk"),
        invitations=player.invitations.select_related("league").order_by("pk"),
        bars=bars_on(actor),
        deleted_leagues=player.farewells.order_by("pk"),
        rulings=Ruling.objects.filter(made_by=player).select_related("stage__league").order_by("pk"),
        lab_jobs=jobs_with_results(actor),
        actions=actions.defer("details").order_by("pk"),
    )


def _with_submissions(actor: Actor, entry: Entry) -> Entry:
    readable = readable_submissions(actor, entry).select_related("stage").order_by("pk")
    sealed = entry.submissions.exclude(pk__in=readable.values("pk")).defer("text", "sheet", "salt")
    vars(entry).update(
        readable=[with_readable_text(actor, each) for each in readable],
        sealed=sealed.select_related("stage").order_by("pk"),
    )
    return entry
