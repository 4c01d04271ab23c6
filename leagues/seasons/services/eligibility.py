"""Whether a league takes an entry: its limits, the player's right to enter, and the name.

Call these holding the league's lock. Entries and settings are checked here, so a lock never has to be.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import BigIntegerField, F, Q, Sum
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.stages.plan import LARGEST_FIELD, LARGEST_SWISS
from engine.text.remarks import Remark
from leagues.errors import Conflict
from leagues.names import TWIN, name_key, twin_key
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Entry, FormerName, League, Stage, recent_stages
from leagues.seasons.selectors.leagues import is_staff, trail_of
from leagues.seasons.selectors.series import Holder, holders_elsewhere, is_same_holder
from leagues.seasons.selectors.tables import coming_fields, qualifiers
from leagues.seasons.settings import Visibility

MOST_ENTRIES = LARGEST_FIELD
MOST_STAGES = 50
"""A hill counts as one, however often it repeats."""
_REPEATS_COUNT_FOR = timedelta(days=30)


def require_within_limits(league: League, newcomers: int = 0) -> None:
    """Call it holding the league's lock."""
    entries = league.entries.taking_room().count() + newcomers
    # Those who have fallen off a hill cost it nothing, and would otherwise close it in the end.
    if entries > MOST_ENTRIES and not league.recent_stages[-1].hill_before:
        raise Conflict(
            "league_full", _("A league holds at most %(limit)d entries.") % {"limit": MOST_ENTRIES}
        )
    for stage, size in coming_fields(league, entries, newcomers):
        group = stage.game.largest_group
        if size > (limit := stage.plan.holds(group)):
            message = _(
                "'%(stage)s' holds at most %(limit)d entrants: a round-robin group holds %(group)d, and a "
                "Swiss %(swiss)d. An organiser can give it more groups, or have it take only the best."
            )
            limits = {"limit": limit, "group": group, "swiss": LARGEST_SWISS}
            raise Conflict("stage_full", message % {"stage": stage.title, **limits})
    require_quota(league, entries, newcomers)


def require_quota(
    league: League, entries: int | None = None, newcomers: int = 0, *, besides: int = 0
) -> None:
    """`besides` is the weight of matches that are played for the founder, and that no stage holds."""
    if league.created_by_id is None:
        return
    if entries is None:
        entries = league.entries.taking_room().count()
    _lock_quota(league.created_by_id)
    founder = Player.objects.only("match_quota").get(pk=league.created_by_id)
    quota = settings.MATCH_QUOTA if founder.match_quota is None else founder.match_quota
    matches = _matches(league, entries, newcomers) + besides
    for other in founder.founded.exclude(pk=league.pk).prefetch_related(recent_stages()):
        is_over = other.next_to_lock is None
        matches += _matches(other, 0 if is_over else other.entries.taking_room().count())
    if matches > quota:
        message = _(
            "This would take the organiser's leagues to %(matches)d matches, past their quota of %(quota)d. "
            "The site's operator can raise it."
        )
        message %= {"matches": matches, "quota": quota}
        if (weight := max(map(_weight, league.recent_stages))) > 1:
            heavy = _("Under this league's rules, a match is so much work that it counts as %(weight)d.")
            message += " " + heavy % {"weight": weight}
        raise Conflict("match_quota", message)


@contextmanager
def minding_quota(league: League) -> Iterator[None]:
    """Goes round a change of settings. One that makes no match heavier passes, even over the quota."""
    before = {stage.pk: _weight(stage) for stage in league.recent_stages}
    yield
    if any(_weight(stage) > before.get(stage.pk, 0) for stage in league.recent_stages):
        require_quota(league)


def _weight(stage: Stage) -> int:
    is_settled = stage.is_locked or stage.state == Stage.State.CANCELLED
    return stage.weight if is_settled else stage.weight_at_lock()


def _lock_quota(founder_id: int) -> None:
    """Or two of a founder's leagues could each take the last of it. SQLite has one writer anyway.

    Locking the founder's row would deadlock with a claim, which locks an account before its league.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [founder_id])


def _matches(league: League, entries: int, newcomers: int = 0) -> int:
    """Played and still to come, by weight. A hill's older repeats cease to count, so it can always go on."""
    fields = coming_fields(league, entries, newcomers)
    coming = {stage: stage.before_replay + stage.plan.total(size) for stage, size in fields}
    stages = [stage for stage in league.recent_stages if not (stage.plan.repeat and stage.finished_at)]
    counts = {stage: max(stage.total, stage.planned, coming.get(stage, 0)) for stage in stages}
    matches = sum(count * _weight(stage) for stage, count in counts.items() if count)
    if league.is_a_hill:
        lately = league.repeats.filter(stage__finished_at__gt=timezone.now() - _REPEATS_COUNT_FOR)
        weighed = Cast("stage__planned", BigIntegerField()) * F("stage__weight")
        matches += int(lately.aggregate(matches=Sum(weighed, default=0))["matches"])
    return matches


def require_unbarred(league: League, player: Player, *, by_organiser: bool = False) -> None:
    for bar in league.bars.filter(player=player):
        if by_organiser:
            message = _("%(name)s is barred from this league. Lift the bar first.")
        else:
            message = _("An organiser has barred you from this league: %(reason)s")
        raise Conflict("barred", message % {"name": player.username, "reason": bar.reason})


def require_right_to_enter(league: League, player: Player) -> None:
    """For a new entry, and for one that comes back after a withdrawal.

    Whoever came in by a claim, or while the league was public, has no invitation and needs none.
    """
    require_unbarred(league, player)
    if league.visibility == Visibility.PUBLIC or league.invitations.filter(player=player).exists():
        return
    revoked = trail_of(league).filter(action="invitation.revoked", details__account=str(player.opaque_id))
    if revoked.exists() and not is_staff(Actor(player), league):
        message = _("Your invitation to this league was revoked. Ask an organiser for a new one.")
        raise Conflict("invitation_revoked", message)


def was_put_out(league: League, player: Player) -> bool:
    """Whether an entry of theirs is rejected, or disqualified from the league. Their next one must wait."""
    entries = league.entries.filter(owner=player)
    return (entries.filter(status=Entry.Status.REJECTED) | entries.disqualified()).exists()


def require_room(
    league: League, owner: Player | None, newcomers: int = 1, *, by_organiser: bool = False
) -> None:
    """Guests have no owner, and an organiser may enter them after entry has closed."""
    if owner is not None:
        if not (league.entry_open or by_organiser):
            raise Conflict("entry_closed", _("This league takes no new entries."))
        _require_room_for_player(league, owner)
    if league.capacity and league.entries.taking_room().count() + newcomers > league.capacity:
        message = _("This league takes at most %(limit)d entries.")
        raise Conflict("league_full", message % {"limit": league.capacity})
    require_within_limits(league, newcomers)


def _require_room_for_player(league: League, owner: Player) -> None:
    limit = league.entries_per_player
    if league.entries.taking_room().filter(owner=owner).count() >= limit:
        message = ngettext(
            "This league allows %(limit)d entry per player. Replace your sheet, or withdraw first.",
            "This league allows %(limit)d entries per player. Replace a sheet, or withdraw one first.",
            limit,
        )
        raise Conflict("already_entered", message % {"limit": limit})


def require_qualified(stage: Stage, entry: Entry | None) -> None:
    """Refuse a disqualified entry, and one that a stage's `take` leaves out. None is a newcomer."""
    if entry and entry.is_disqualified:
        message = _("An organiser disqualified this entry from the league: %(reason)s")
        raise Conflict("entry_disqualified", message % {"reason": entry.disqualified_for})
    if stage.is_locked:
        _require_still_in(stage, entry)
    if stage.is_locked or not stage.plan.cuts:
        return
    active = stage.league.entries.active_ids()
    through = set(qualifiers(stage, active | {entry.pk}).entries if entry else ())
    if entry is None or entry.pk not in through:
        message = _("'%(stage)s' is only for the entries that qualified in the stage before.")
        raise Conflict("not_qualified", message % {"stage": stage.title})
    if entry.withdrawn_at:
        require_place_free(stage, entry)


def _require_still_in(stage: Stage, entry: Entry | None) -> None:
    standing = stage.standings.filter(place__entry=entry).first() if entry else None
    if standing is None and not stage.plan.takes_latecomers:
        message = _("'%(stage)s' drew its fixtures when it first locked, so nobody can join it now.")
        raise Conflict("stage_under_way", message % {"stage": stage.title})
    if standing and standing.stage_row.is_out:
        message = _("This entry is out of '%(stage)s', and has no match to come in it.")
        raise Conflict("not_qualified", message % {"stage": stage.title})


def require_place_free(stage: Stage, returning: Entry) -> None:
    """An entry that moved up and has sent a sheet keeps its place."""
    if stage.is_locked or not stage.plan.cuts:
        return
    active = stage.league.entries.active_ids()
    displaced = qualifiers(stage, active).entries.keys() - qualifiers(stage, active | {returning.pk}).entries
    if stage.sealed.filter(entry__in=displaced).exists():
        message = _("When this entry left, the next in line moved up, and has since sent a sheet.")
        raise Conflict("place_taken", message)


def name_clashes(
    league: League, names: Sequence[tuple[str, Holder]], renaming: Entry | None = None
) -> dict[int, Remark]:
    """By index, the names that another entry has, that come earlier, or that the series keeps for another."""
    keys = [name_key(name) for name, _holder in names]
    kept = holders_elsewhere(league, set(keys))
    others = league.entries.exclude(pk=renaming.pk) if renaming else league.entries.all()
    held = others.filter(Q(name_key__in=keys) | Q(name_key__contains=TWIN)).values_list("name", flat=True)
    taken = {name_key(league.masks.original(name)) for name in held}
    former = FormerName.objects.filter(league=league, name_key__in=keys).exclude(entry=renaming)
    taken.update(former.values_list("name_key", flat=True))
    clashes = {}
    for index, ((name, holder), key) in enumerate(zip(names, keys, strict=True)):
        if key in taken:
            message = _("Another entry in this league is, or was, called '%(name)s'. Choose another name.")
            clashes[index] = Remark("name_taken", message % {"name": name}, ("sheet", "name"))
        elif key in kept and not any(is_same_holder(holder, other) for other in kept[key]):
            message = _("'%(name)s' is another player's character in this series. Choose another name.")
            clashes[index] = Remark("name_taken", message % {"name": name}, ("sheet", "name"))
        taken.add(key)
    return clashes


def require_free_name(league: League, name: str, holder: Holder, renaming: Entry | None = None) -> None:
    if renaming and renaming.name_key is not None and twin_key(name) == twin_key(renaming.name):
        return  # It keeps the name that it holds, even if that has a twin.
    for clash in name_clashes(league, [(name, holder)], renaming).values():
        raise Conflict(clash.code, clash.message, *clash.location)
