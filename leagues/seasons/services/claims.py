"""Handing a guest's entries to a player's account, by a link that works once."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from leagues.audit.services import record, record_all
from leagues.database import insert_rows
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.secrets import digest_of, new_secret
from leagues.players.services import account_lock
from leagues.seasons.models import ClaimLink, Entry, League
from leagues.seasons.selectors.claims import GuestEntries, guests_of, links_of, offered_by
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.eligibility import require_unbarred
from leagues.seasons.services.row_lock import league_lock


@dataclass(frozen=True)
class NewLink:
    guest: GuestEntries
    code: str


def make_claim_links(
    *, league: League, actor: Actor, entry_id: int | None = None, renew: bool = False
) -> list[NewLink]:
    """For the guest who has that entry, or for all. One who has a link keeps it, unless `renew`."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        found = guests_of(actor, league, entry_id)
        guests = [guest for guest in found if not guest.is_rejected and (renew or not guest.has_link)]
        if entry_id and found[0].is_rejected:
            message = _("This guest was rejected or disqualified. Let an entry of theirs back in first.")
            raise Conflict("entry_rejected", message)
        if not guests:
            raise Conflict("no_link_to_make", _("No guest is waiting for a link. Renew one that was lost."))
        ids = [guest.id for guest in guests]
        ClaimLink.objects.filter(entry__in=ids).delete()
        links = [NewLink(guest, new_secret("ffc")) for guest in guests]
        insert_rows(ClaimLink, ["entry_id", "digest"], ((n.guest.id, digest_of(n.code)) for n in links))
        record(league.trail_id, actor, "entry.links_made", guests=ids)
    return links


def revoke_claim_links(*, league: League, actor: Actor, entry_id: int | None = None) -> None:
    """That of the guest who has that entry, or all."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        if ids := [guest.id for guest in guests_of(actor, league, entry_id) if guest.has_link]:
            links_of(actor, league).filter(entry__in=ids).delete()
            record(league.trail_id, actor, "entry.links_revoked", guests=ids)


def claim(*, code: str, actor: Actor) -> list[Entry]:
    """Make the actor the owner of all the guest's entries. Stages that have locked still see the guest."""
    player = actor.signed_in()
    league, _guest = offered_by(code)
    with account_lock(actor), league_lock(league.pk) as league:
        _league, guest = offered_by(code)  # Someone may have used or revoked it meanwhile.
        ids = [entry.pk for entry in guest.entries]
        require_unbarred(league, player)
        _require_allowance(league, player, ids)
        ClaimLink.objects.filter(entry=guest.id).delete()
        locked = league.last_to_lock.number if league.last_to_lock else 0
        entries = league.entries.filter(pk__in=ids)
        entries.update(owner=player, guest="", former_names=[], former_guest=guest.id, claimed_after=locked)
        claims = [("entry.claimed", {"entry": pk, "owner": player.opaque_id}) for pk in ids]
        record_all(league.trail_id, actor, claims)
        return list(entries.order_by("pk"))


def _require_allowance(league: League, player: Player, ids: list[int]) -> None:
    """An organiser may give one guest more than the limit, so only adding to one's own is held to it."""
    playing = league.entries.taking_room()
    own, more = playing.filter(owner=player).count(), playing.filter(pk__in=ids).count()
    if own and more and own + more > league.entries_per_player:
        message = _(
            "This would give you %(total)d entries, and this league's limit is %(limit)d per player. "
            "Withdraw one of yours, or ask the organiser to raise the limit. The link stays good."
        )
        raise Conflict("already_entered", message % {"total": own + more, "limit": league.entries_per_player})
