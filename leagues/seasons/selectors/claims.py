"""Guests, and the links with which they claim their entries."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.players.secrets import digest_of
from leagues.seasons.models import ClaimLink, Entry, League
from leagues.seasons.selectors.leagues import require_organiser


@dataclass(frozen=True)
class GuestEntries:
    """One guest's entries, oldest first. The first holds their link, and is how the trail knows them."""

    entries: list[Entry]

    @property
    def id(self) -> int:
        return self.entries[0].pk

    @property
    def player(self) -> str:
        return self.entries[0].guest

    @property
    def characters(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def is_rejected(self) -> bool:
        """Or disqualified from the league, in each entry."""
        return all(entry.status == Entry.Status.REJECTED or entry.is_disqualified for entry in self.entries)

    @property
    def has_link(self) -> bool:
        return bool(vars(self.entries[0])["has_link"])


def guests_of(actor: Actor, league: League, entry_id: int | None = None) -> list[GuestEntries]:
    """All of them, or only the one who has that entry."""
    require_organiser(actor, league)
    return _grouped(league) if entry_id is None else [_guest_with(league, entry_id)]


def links_of(actor: Actor, league: League) -> QuerySet[ClaimLink]:
    require_organiser(actor, league)
    return ClaimLink.objects.filter(entry__league=league).select_related("entry")


def offered_by(code: str) -> tuple[League, GuestEntries]:
    """Whoever holds a link may see this much, even of a private league."""
    links = ClaimLink.objects.filter(digest=digest_of(code), entry__league__taken_down_at=None)
    link = links.select_related("entry__league").first()
    if link is None:
        message = _("This link is wrong, used or revoked. Ask the league's organiser for a new one.")
        raise NotFound("no_such_claim", message, "code")
    guest = _guest_with(link.entry.league, link.entry_id)
    if guest.is_rejected:
        message = _("The entry that this link is for was rejected or disqualified, so it cannot be claimed.")
        raise NotFound("no_such_claim", message, "code")
    return link.entry.league, guest


def _guest_with(league: League, entry_id: int) -> GuestEntries:
    for guest in _grouped(league):
        if any(entry.pk == entry_id for entry in guest.entries):
            return guest
    raise NotFound("no_such_guest", _("This league has no guest's entry with that id."), "entry")


def _grouped(league: League) -> list[GuestEntries]:
    linked = Exists(ClaimLink.objects.filter(entry=OuterRef("pk")))
    rows = league.entries.filter(owner=None).only(
        "league", "owner", "guest", "same_guest_as", "name", "status", "disqualified_in"
    )
    entries: Iterable[Entry] = rows.annotate(has_link=linked).order_by("pk")
    guests: dict[int, list[Entry]] = {}
    for entry in entries:
        guests.setdefault(entry.owner_key, []).append(entry)
    return [GuestEntries(each) for each in guests.values()]
