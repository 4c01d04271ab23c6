"""Reports, and a moderator's actions. Each has a reason, is logged, is told, and can be undone."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.accounts.administering import change_account, note_in_trails
from leagues.audit.models import Mask
from leagues.audit.services import record
from leagues.database import create_all, writing
from leagues.errors import Conflict, Forbidden, invalid
from leagues.jobs.sweeping import each_apart
from leagues.long_requests import Lane, wait_for_turn
from leagues.moderation import masking
from leagues.moderation.models import Action, Notice, Report
from leagues.moderation.selectors import in_force
from leagues.players.actors import OPERATOR, Actor
from leagues.players.admission import make_sign_up_code, revoke_sign_up_code
from leagues.players.models import Player
from leagues.players.services import held_account
from leagues.seasons.models import Entry, League, Staff
from leagues.seasons.selectors.leagues import require_organiser, wait_if_large
from leagues.seasons.services import moderating
from leagues.seasons.services.people import offer_role, set_role
from leagues.seasons.services.row_lock import league_lock

Kind = Action.Kind


def report(
    *,
    actor: Actor,
    reason: str,
    league: League | None = None,
    entry: Entry | None = None,
    player: Player | None = None,
) -> Report:
    """Of what `subject_of_report` found. Reporting it again while that is open changes the reason."""
    about: dict[str, Any] = {"league": league, "entry": entry, "player": player}
    with writing():
        reporter = held_account(actor.signed_in())
        return Report.objects.update_or_create(
            made_by=reporter, closed_by=None, **about, defaults={"reason": reason}
        )[0]


def _log(
    kind: Kind, actor: Actor, reason: str, told: Iterable[int], closes: Q | None = None, **columns: Any
) -> Action:
    """Call it in the action's transaction. `told` are players' ids; it `closes` those open reports."""
    if not reason.strip():
        raise invalid("required", _("Give a reason."), "reason")
    action = Action.objects.create(
        kind=kind, reason=reason, made_by=actor.player, by_an_admin=actor.runs_the_site, **columns
    )
    Notice.objects.bulk_create(Notice(action=action, player_id=player) for player in set(told))
    if closes and actor.runs_the_site:
        Report.objects.filter(closes, closed_by=None).update(closed_by=action)
    return action


def _staff(league: League) -> set[int]:
    return set(league.staff.values_list("player", flat=True))


def _refuse_if(is_so: object) -> None:
    if is_so:
        raise Conflict("already_done", _("That has been done already. The log can undo it."))


# Leagues


def take_down(*, league: League, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with league_lock(league.pk) as league:
        _refuse_if(league.taken_down_at)
        action = _log(Kind.TAKE_DOWN, actor, reason, _staff(league), Q(league=league), league=league)
        entrants = set(league.entries.exclude(owner=None).values_list("owner", flat=True)) - _staff(league)
        create_all(Notice(action=action, player_id=pk, in_full=False) for pk in entrants)
        moderating.take_down(league, actor, reason)
    return action


def feature(*, league: League, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with league_lock(league.pk) as league:
        _refuse_if(league.featured)
        moderating.mark_league(league, featured=True)
        return _log(Kind.FEATURE, actor, reason, _staff(league), league=league)


def approve_league(*, league: League, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with league_lock(league.pk) as league:
        _refuse_if(not league.awaits_listing)
        moderating.mark_league(league, awaits_listing=False)
        return _log(Kind.APPROVE_LEAGUE, actor, reason, _staff(league), league=league)


def hand_on(*, league: League, actor: Actor, player: Player, reason: str) -> Action:
    """Offer `player` the running of it."""
    actor.require_admin()
    with league_lock(league.pk) as league:
        role = league.staff.filter(player=player).values_list("role", flat=True).first() or ""
        _refuse_if(role == Staff.Role.ORGANISER)
        told = _staff(league) - {player.pk}
        action = _log(Kind.HAND_ON, actor, reason, told, league=league, player=player, earlier_role=role)
        offer_role(league=league, actor=actor, player=player, role=Staff.Role.ORGANISER)
    return action


def mask(
    *, league: League, actor: Actor, reason: str, text: str = "", entry: Entry | None = None, part: str = ""
) -> Action:
    """Mask a `text` wherever it stands whole in the league, or else one `part` of an `entry`."""
    require_organiser(actor, league)
    if text:  # It is looked for in every record and revealed sheet.
        wait_if_large(league, Lane.CHANGES)
    with league_lock(league.pk) as league:
        whose: set[int | None]
        if entry and part and not text:
            masks, whose = [masking.mask_part(league, league.entries.get(pk=entry.pk), part)], {entry.pk}
        elif text and not (entry or part):
            masks, whose = masking.mask_text(league, text)
        else:
            raise invalid("required", _("Give either a text, or an entry and its part."), "text")
        entries = league.entries.filter(pk__in=whose - {None})
        owners: set[Any] = set(entries.values_list("owner", flat=True)) | (whose & {None})
        told = owners - {None} | (_staff(league) if None in owners else set())
        reported = Q(entry__in=entries) | (Q(league=league, entry=None) if None in whose else Q(pk=0))
        action = _log(Kind.MASK, actor, reason, told, reported, league=league)
        action.masks.set(masks)
        masking.announce_masks(league, actor)
    return action


# Players


def suspend(
    *,
    player: Player,
    actor: Actor,
    reason: str,
    until: datetime | timedelta | None = None,
    hide: bool = False,
) -> Action:
    """With `hide`, their username and all that they have written in leagues is masked for as long."""
    actor.require_admin()
    until = timezone.now() + until if isinstance(until, timedelta) else until
    if until and until <= timezone.now():
        raise invalid("end_in_the_past", _("That time has passed. Give a later one."), "until")
    if hide:  # It reads all the texts of each of their leagues.
        wait_for_turn(Lane.CHANGES)
    with writing():
        player = held_account(player)
        if player.is_superuser:
            raise Conflict(
                "is_an_admin", _("An admin cannot be suspended. Make them an ordinary player first.")
            )
        _refuse_if(in_force(Kind.SUSPEND, player=player))
        reported = Q(player=player) | Q(entry__in=player.entries.all())
        action = _log(Kind.SUSPEND, actor, reason, [player.pk], reported, player=player, until=until)
        change_account(player=player, actor=actor, is_active=False)
        moderating.suspend_entries(player, actor, suspended=True)
        if hide:
            action.masks.add(masking.mask_username(player))
        for league_id in sorted(set(player.entries.values_list("league", flat=True))) if hide else ():
            with league_lock(league_id) as league:
                for entry in league.entries.filter(owner=player):
                    action.masks.add(*masking.mask_entry(league, entry))
                masking.announce_masks(league, actor)
    return action


def mask_username(*, player: Player, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with writing():
        player = held_account(player)
        _refuse_if(in_force(Kind.MASK_USERNAME, player=player))
        action = _log(Kind.MASK_USERNAME, actor, reason, [player.pk], Q(player=player), player=player)
        action.masks.add(masking.mask_username(player))
        note_in_trails(player, actor, "account.masked")
    return action


def approve_player(*, player: Player, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with writing():
        player = held_account(player)
        _refuse_if(player.approved)
        change_account(player=player, actor=actor, approved=True)
        return _log(Kind.APPROVE_PLAYER, actor, reason, [player.pk], player=player)


def invite(*, actor: Actor, reason: str) -> tuple[Action, str]:
    """With the code that lets one person sign up, which is shown this once."""
    actor.require_admin()
    with writing():
        code, secret = make_sign_up_code()
        return _log(Kind.INVITE, actor, reason, [], code=code), secret


def dismiss(*, report: Report, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    with writing():
        return _log(Kind.DISMISS, actor, reason, [report.made_by_id], Q(pk=report.pk))


# Undoing


def undo(*, action: Action, actor: Actor, reason: str) -> Action:
    """An organiser can undo only a mask that their league's own staff put on."""
    if action.kind == Kind.MASK and action.league and not actor.runs_the_site:
        require_organiser(actor, action.league)
        if action.by_an_admin:
            raise Forbidden("not_an_admin", _("A site admin put this mask on, so only one can take it off."))
    else:
        actor.require_admin()
    if not (reason.strip() or actor.is_operator):
        raise invalid("required", _("Give a reason."), "reason")
    if action.kind == Kind.SUSPEND and action.masks.exists():  # It rewrites texts in each of their leagues.
        wait_for_turn(Lane.CHANGES)
    with writing():
        player = Player.objects.select_for_update(no_key=True).filter(pk=action.player_id or 0).first()
        undone = {"undone_by": actor.player, "undone_at": timezone.now(), "undone_for": reason}
        if not Action.objects.filter(pk=action.pk, undone_at=None).update(**undone):
            raise Conflict("already_undone", _("That has been undone already."))
        if action.league_id:
            with league_lock(action.league_id) as league:
                _undo_in(league, action, actor)
        elif player and not player.deleted_at:
            _undo_for(player, action, actor)
        elif action.code:
            revoke_sign_up_code(action.code)
        _take_masks_off(action, actor)
        action.reports.filter(closed_by__kind=Kind.DISMISS).update(closed_by=None)
        told = action.notices.values_list("player", "in_full")
        create_all(
            Notice(action=action, player_id=pk, of_undoing=True, in_full=in_full) for pk, in_full in told
        )
    action.refresh_from_db()
    return action


def _undo_in(league: League, action: Action, actor: Actor) -> None:
    if action.kind == Kind.TAKE_DOWN:
        moderating.restore(league, actor)
    elif action.kind == Kind.FEATURE:
        moderating.mark_league(league, featured=False)
    elif action.kind == Kind.APPROVE_LEAGUE:
        moderating.mark_league(league, awaits_listing=True)
    elif action.kind == Kind.HAND_ON and action.player:
        set_role(league=league, actor=actor, player=action.player, role=action.earlier_role or None)


def _undo_for(player: Player, action: Action, actor: Actor) -> None:
    if action.kind == Kind.SUSPEND:
        change_account(player=player, actor=actor, is_active=True)
        moderating.suspend_entries(player, actor, suspended=False)
    elif action.kind == Kind.APPROVE_PLAYER:
        change_account(player=player, actor=actor, approved=False)
    elif action.kind == Kind.MASK_USERNAME:
        note_in_trails(player, actor, "account.unmasked")


def _take_masks_off(action: Action, actor: Actor) -> None:
    """But for any that another action still holds."""
    free = action.masks.exclude(pk__in=Mask.objects.filter(actions__in=Action.objects.filter(undone_at=None)))
    for each in free.filter(trail=None):
        masking.unmask(each, None)
    for league_id in sorted(set(free.values_list("trail__league", flat=True))):
        with league_lock(league_id) as league:
            for each in free.filter(trail=league.trail_id):
                masking.unmask(each, league)
            record(league.trail_id, actor, "league.unmasked")


def restore(*, league: League, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    if (action := in_force(Kind.TAKE_DOWN, league=league)) is None:
        raise Conflict("not_taken_down", _("This league has not been taken down."))
    return undo(action=action, actor=actor, reason=reason)


def reinstate(*, player: Player, actor: Actor, reason: str) -> Action:
    actor.require_admin()
    if (action := in_force(Kind.SUSPEND, player=player)) is None:
        raise Conflict("not_suspended", _("This player is not suspended."))
    return undo(action=action, actor=actor, reason=reason)


def keep_suspensions() -> None:
    """End those whose time is up, and catch any entry that was on its way in as one began."""
    suspensions = Action.objects.filter(kind=Kind.SUSPEND, undone_at=None)
    over = suspensions.filter(until__lte=timezone.now()).in_bulk()
    each_apart(over, lambda pk: _end(over[pk]), "A suspension could not end", "action")
    playing = suspensions.filter(player__entries__suspended=False).values_list("player", flat=True)
    each_apart(set(playing), _keep_out, "A suspended player's entries could not be kept out", "player")


def _end(suspension: Action) -> None:
    undo(action=suspension, actor=OPERATOR, reason="")


def _keep_out(player_id: int) -> None:
    with writing():
        player = held_account(Player(pk=player_id))
        moderating.suspend_entries(player, OPERATOR, suspended=not player.is_active)
