"""Who is in a league: appointing organisers and auditors, and inviting and barring players."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from leagues.audit.services import forget_stories, record, record_all
from leagues.characters.models import Picture
from leagues.characters.profiles import erase_pictures
from leagues.database import create_all
from leagues.errors import Conflict, NotFound
from leagues.long_requests import Lane, wait_for_turn
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.secrets import digest_of, new_secret
from leagues.players.services import account_lock
from leagues.seasons.models import Absence, Bar, Entry, Invitation, League, Staff, Submission
from leagues.seasons.selectors.agenda import offers_to
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.eligibility import require_unbarred
from leagues.seasons.services.entries import reject_entry
from leagues.seasons.services.row_lock import league_lock

_FEW_ENTRIES = 100


def offer_role(*, league: League, actor: Actor, player: Player, role: str) -> bool:
    """Return whether `player` has the role at once: they asked for it themselves, or it is no promotion."""
    with league_lock(league.pk) as league:
        require_organiser(actor, league)
        held = league.staff.filter(player=player, role__in=[role, Staff.Role.ORGANISER])
        if player == actor.player or held.exists():
            set_role(league=league, actor=actor, player=player, role=role)
            return True
        require_unbarred(league, player, by_organiser=True)
        league.offers.update_or_create(player=player, defaults={"role": role})
        record(league.trail_id, actor, "staff.offered", account=player.opaque_id, new=role)
    return False


def answer_offer(*, offer_id: int, actor: Actor, accept: bool) -> League:
    offers = offers_to(actor).filter(pk=offer_id)
    for league_id in offers.values_list("league", flat=True):
        with account_lock(actor) as player, league_lock(league_id) as league:
            if (offer := offers.first()) and accept:
                _give_role(league, actor, player, offer.role)
            _end_offer(league, actor, player)
            if offer:
                return league
    raise NotFound("no_such_offer", _("You have no offer with that id. It may have been withdrawn."))


def _end_offer(league: League, actor: Actor, player: Player) -> None:
    if league.offers.filter(player=player).delete()[0]:
        record(league.trail_id, actor, "staff.offer_ended", account=player.opaque_id)


def set_role(*, league: League, actor: Actor, player: Player, role: str | None) -> None:
    """Give `player` a role that they have agreed to, or with None take theirs away. Any offer ends."""
    with league_lock(league.pk) as league:
        require_organiser(actor, league)
        _give_role(league, actor, player, role)
        _end_offer(league, actor, player)


def _give_role(league: League, actor: Actor, player: Player, role: str | None) -> None:
    old = league.staff.filter(player=player).values_list("role", flat=True).first()
    if old == role:
        return
    if old == Staff.Role.ORGANISER and league.staff.filter(role=old).count() == 1:
        raise Conflict("last_organiser", _("A league needs an organiser. Appoint another one first."))
    if role is None:
        league.staff.filter(player=player).delete()
    else:
        require_unbarred(league, player, by_organiser=True)
        league.staff.update_or_create(player=player, defaults={"role": role})
        league.offers.filter(player=player).delete()
    record(league.trail_id, actor, "staff.changed", account=player.opaque_id, old=old, new=role)


def invite(*, league: League, actor: Actor, player: Player | None = None) -> tuple[Invitation, str | None]:
    """Invite `player`; or make a code that one player can use, which is shown this once."""
    require_organiser(actor, league)
    code = None if player else new_secret("ffi")
    with league_lock(league.pk) as league:
        if player and (invitation := league.invitations.filter(player=player).first()):
            league.invitations.filter(pk=invitation.pk).update(is_return=False)
            return invitation, None
        if player:
            require_unbarred(league, player, by_organiser=True)
        invitation = league.invitations.create(player=player, digest=digest_of(code) if code else "")
        account = player.opaque_id if player else None
        record(league.trail_id, actor, "invitation.made", invitation=invitation.pk, account=account)
    return invitation, code


def invite_all(*, league: League, actor: Actor, players: Iterable[Player], is_return: bool = False) -> None:
    """Those who are invited already, or barred, are passed over."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        known = {
            *league.invitations.values_list("player", flat=True),
            *league.bars.values_list("player", flat=True),
        }
        new = [player for player in players if player.pk not in known]
        made = create_all(Invitation(league=league, player=player, is_return=is_return) for player in new)
        details = [
            {"invitation": each.pk, "account": player.opaque_id}
            for each, player in zip(made, new, strict=True)
        ]
        if details:
            record_all(league.trail_id, actor, [("invitation.made", each) for each in details])


def accept_invitation(*, code: str, actor: Actor) -> League:
    player, unused = (
        actor.signed_in(),
        Invitation.objects.filter(digest=digest_of(code), league__taken_down_at=None),
    )
    for league_id in unused.values_list("league", flat=True):
        with league_lock(league_id) as league:
            if league.invitations.filter(player=player).exists():
                return league  # The code stays good for someone else.
            if invitation := unused.first():
                require_unbarred(league, player)
                unused.update(player=player, digest="")
                record(league.trail_id, actor, "invitation.accepted", invitation=invitation.pk)
                return league
    raise NotFound("no_such_invitation", _("This invitation is wrong, used or revoked."), "code")


def revoke_invitation(*, league: League, actor: Actor, invitation_id: int) -> None:
    """The player can no longer enter a private league. An entry of theirs plays on, and they still see it."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        invitation = league.invitations.filter(pk=invitation_id).first()
        if invitation is None:
            raise NotFound("no_such_invitation", _("This league has no invitation with that id."))
        account = invitation.player.opaque_id if invitation.player else None
        invitation.delete()
        record(league.trail_id, actor, "invitation.revoked", invitation=invitation_id, account=account)


def bar_player(*, league: League, actor: Actor, player: Player, reason: str) -> Bar:
    """Reject the player's entries, revoke their invitation, and keep them out. What has locked stands."""
    if league.entries.filter(owner=player).count() > _FEW_ENTRIES:  # A claim can bring thousands.
        require_organiser(actor, league)
        wait_for_turn(Lane.CHANGES)
    with league_lock(league.pk) as league:
        require_organiser(actor, league)
        if player.is_superuser or league.staff.filter(player=player).exists():
            message = _("%(name)s is on this league's staff, or is a site admin, and so cannot be barred.")
            raise Conflict("on_staff", message % {"name": player.username}, "username")
        bar, is_new = league.bars.get_or_create(player=player, defaults={"reason": reason})
        if not is_new:
            return bar
        record(league.trail_id, actor, "player.barred", account=player.opaque_id, reason=reason)
        _end_offer(league, actor, player)
        if league.next_to_lock and not league.cancelled_at:
            entries = league.entries.filter(owner=player).exclude(status=Entry.Status.REJECTED)
            for entry in entries.order_by("pk"):
                reject_entry(entry=entry, actor=actor, reason=reason)
        for invitation in league.invitations.filter(player=player):
            revoke_invitation(league=league, actor=actor, invitation_id=invitation.pk)
    return bar


def lift_bar(*, league: League, actor: Actor, player: Player) -> None:
    """Their entries stay rejected until they are approved, and a revoked invitation stays revoked."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        if not league.bars.filter(player=player).delete()[0]:
            raise NotFound(
                "no_such_bar", _("%(name)s is not barred from this league.") % {"name": player.username}
            )
        record(league.trail_id, actor, "player.unbarred", account=player.opaque_id)


def remove_from_league(league: League, player: Player, actor: Actor) -> None:
    """For an account that is being deleted. Call it holding the league's lock."""
    for post in league.staff.filter(player=player):
        record(league.trail_id, actor, "staff.changed", account=player.opaque_id, old=post.role, new=None)
        post.delete()
    for invitation in league.invitations.filter(player=player):
        record(
            league.trail_id, actor, "invitation.revoked", invitation=invitation.pk, account=player.opaque_id
        )


def erase_sheets_and_profiles(player: Player) -> None:
    """Every receipt stays in the trail. Sheets that this player sent for guests are the guests', and stay."""
    own = Submission.objects.filter(entry__owner=player)
    own.exclude(pk__in=own.revealed().values("pk")).delete()
    own.update(text="")  # A lineup reveals the canonical sheet, never the comments around it.
    player.submissions.update(token_name="")
    Absence.objects.filter(entry__owner=player).update(problems=[])
    erase_pictures(Picture.objects.filter(entry__owner=player))
    player.entries.update(story="")
    forget_stories(player.entries.values_list("pk", flat=True))
