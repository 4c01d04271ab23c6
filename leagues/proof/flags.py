"""What an auditor may want a closer look at in a lock. A flag rests on what is public, and proves nothing."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from leagues.long_requests import Lane
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import League, Matchday, Place, Stage, bulk_of
from leagues.seasons.selectors.leagues import require_staff, trail_of, wait_if_large
from leagues.seasons.selectors.lineups import as_in, players_of

JUST_BEFORE = timedelta(hours=1)
_RULES = ["rules", "house_rules", "budget", "plan_settings", "seeds"]
_MOST_NAMES = 10


@dataclass(frozen=True)
class Flag:
    code: str
    message: str
    entries: list[int]
    record: int | None = None


def locks_in(league: League) -> QuerySet[Matchday]:
    """The latest first."""
    locks = Matchday.objects.filter(stage__in=league.stages.all())
    return locks.select_related("stage").defer(*bulk_of("stage__")).order_by("-stage__number", "-number")


def flags_of(actor: Actor, stage: Stage, matchday: int | None = None) -> list[Flag]:
    """Those of the stage's last lock, unless another is named."""
    require_staff(actor, stage.league)
    wait_if_large(stage.league, Lane.READS)
    if (day := stage.matchdays.filter(number=matchday or stage.last_locked).first()) is None:
        return []
    places = as_in(day.number, list(players_of(stage, day.number).select_related("entry")))
    return [*_identical_sheets(stage, places), *_late_changes(stage, day, places)]


def _identical_sheets(stage: Stage, places: list[Place]) -> Iterator[Flag]:
    game, alike = stage.game, defaultdict(list)
    for place in places:
        sheet = game.load_sheet(place.sheet)
        numbers = {label: str(number) for number, label in enumerate(game.labels(sheet))}
        plain = game.write_sheet(game.reworded(sheet, "", numbers.__getitem__))
        alike[json.dumps(plain, sort_keys=True)].append(place)
    message = _("%(names)s have different owners, and the same sheet but for its name and labels.")
    for same in alike.values():
        if len({place.entry.owner_key for place in same}) > 1:
            names = listed([place.name for place in same[:_MOST_NAMES]] + ["…"] * (len(same) > _MOST_NAMES))
            yield Flag("identical_sheets", message % {"names": names}, [place.entry_id for place in same])


def _late_changes(stage: Stage, day: Matchday, places: list[Place]) -> Iterator[Flag]:
    """A guest's first sheet is no change, since entering guests is an organiser's ordinary work."""
    league, playing = stage.league, {place.entry_id: place for place in places}
    ever = trail_of(league).filter(action="staff.changed").values_list("details__account", flat=True)
    people = Q(pk__in=league.staff.values("player")) | Q(is_superuser=True) | Q(opaque_id__in=list(ever))
    staff: dict[object, Player] = {each.opaque_id: each for each in Player.objects.filter(people)}
    lately = trail_of(league).filter(
        at__range=(max(day.locked_at - JUST_BEFORE, day.opened_at), day.locked_at)
    )
    actions = ["league.changed", "stage.changed", "sheet.submitted"]
    for record in lately.filter(action__in=actions, actor__in=staff).order_by("number"):
        details, place = record.details, playing.get(record.details.get("entry"))
        words = {"who": staff[record.actor], "minutes": (day.locked_at - record.at) // timedelta(minutes=1)}
        if place and (details["replaces"] or place.entry.owner_id):
            message = _(
                "%(who)s, of the staff, sent the sheet of %(name)s. Minutes before the lock: %(minutes)d."
            )
            yield Flag(
                "late_sheet", message % (words | {"name": place.name}), [place.entry_id], record.number
            )
        elif (
            details.get("changes", {}).keys() & _RULES and details.get("stage", stage.number) == stage.number
        ):
            message = _(
                "%(who)s changed the rules, the format or the seeds. Minutes before the lock: %(minutes)d."
            )
            yield Flag("late_change", message % words, [], record.number)
