"""Whether a league has room for an entry and its name. Call these holding the league's lock."""

from collections.abc import Sequence

from django.db.models import F, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.remarks import Remark
from leagues.errors import Conflict
from leagues.names import TWIN, name_key, twin_key
from leagues.players.models import Player
from leagues.seasons.models import Entry, League, Place, Stage
from leagues.seasons.selectors.tables import qualifiers
from leagues.seasons.services.limits import require_within_limits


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
    if not stage.plan.cuts:
        return
    active = stage.league.entries.active_ids()
    through = set(qualifiers(stage, active | {entry.pk}).entries if entry else ())
    if entry is None or entry.pk not in through:
        message = _("'%(stage)s' is only for the entries that qualified in the stage before.")
        raise Conflict("not_qualified", message % {"stage": stage.title})
    if entry.withdrawn_at:
        require_place_free(stage, entry)


def require_place_free(stage: Stage, returning: Entry) -> None:
    """An entry that moved up and has sent a sheet keeps its place."""
    if not stage.plan.cuts:
        return
    active = stage.league.entries.active_ids()
    displaced = qualifiers(stage, active).entries.keys() - qualifiers(stage, active | {returning.pk}).entries
    if stage.submissions.filter(entry__in=displaced).exists():
        message = _("When this entry left, the next in line moved up, and has since sent a sheet.")
        raise Conflict("place_taken", message)


def name_clashes(league: League, names: Sequence[str], renaming: Entry | None = None) -> dict[int, Remark]:
    """By index, the names that another entry has, or that come earlier in `names`."""
    keys = [name_key(name) for name in names]
    others = league.entries.exclude(pk=renaming.pk) if renaming else league.entries.all()
    held = others.filter(Q(name_key__in=keys) | Q(name_key__contains=TWIN)).values_list("name", flat=True)
    taken = set(map(name_key, held))
    if league.stages.all()[0].is_locked:
        # A name that stands in a table stays its entry's, so that a replay can never bring two together.
        former = Place.objects.filter(entry__in=others).exclude(name=F("entry__name"))
        taken.update(map(name_key, former.values_list("name", flat=True)))
    clashes = {}
    for index, (name, key) in enumerate(zip(names, keys, strict=True)):
        if key in taken:
            message = _("Another entry in this league is, or was, called '%(name)s'. Choose another name.")
            clashes[index] = Remark("name_taken", message % {"name": name}, ("sheet", "name"))
        taken.add(key)
    return clashes


def require_free_name(league: League, name: str, renaming: Entry | None = None) -> None:
    if renaming and renaming.name_key is not None and twin_key(name) == twin_key(renaming.name):
        return  # It keeps the name that it holds, even if that has a twin.
    for clash in name_clashes(league, [name], renaming).values():
        raise Conflict(clash.code, clash.message, *clash.location)
