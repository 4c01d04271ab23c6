"""Founding a league and changing its settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from engine.game import Json
from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.remarks import IllegalError, Remark, located
from leagues.audit.models import Trail
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import League, Staff, Stage
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.changes import apply, settings_of
from leagues.seasons.services.locking import league_lock
from leagues.seasons.services.stages import STAGE_SETTINGS, configure_stage, open_stage
from leagues.seasons.times import read_time_zone

# Past lineups were checked against these, so they are fixed from the first lock on.
GROWTH_SETTINGS = ("levels", "use", "between_stages")
LEAGUE_SETTINGS = (
    "name",
    "description",
    "rules",
    *GROWTH_SETTINGS,
    "time_zone",
    "visibility",
    "entry_open",
    "entries_per_player",
)


@transaction.atomic
def create_league(
    *, actor: Actor, slug: str, stages: Sequence[Mapping[str, Any]], game: str = DEFAULT_GAME, **settings: Any
) -> League:
    """The actor becomes its organiser, and its first stage opens."""
    league = League(slug=slug, game=game, created_by=None if actor.is_operator else actor.signed_in())
    problems: list[Remark] = []
    _configure(league, settings, problems)
    planned = []
    for index, plan in enumerate(stages):
        planned.append(
            Stage(league=league, number=index + 1, name=_("Stage %(number)d") % {"number": index + 1})
        )
        with located("stages", index, gather=problems):
            configure_stage(planned[-1], plan)
    if problems:
        raise IllegalError(problems)

    league.trail = Trail.objects.create()
    try:
        league.save()
    except IntegrityError:
        message = _("Another league has the slug '%(slug)s'. Choose another.") % {"slug": slug}
        raise Conflict("slug_taken", message, "slug") from None
    Stage.objects.bulk_create(planned)
    if league.created_by:
        Staff.objects.create(league=league, player=league.created_by, role=Staff.Role.ORGANISER)
    record(
        league.trail_id,
        actor,
        "league.created",
        **settings_of(league, ["slug", "game", *LEAGUE_SETTINGS]),
        stages=[settings_of(stage, STAGE_SETTINGS) for stage in planned],
    )
    open_stage(planned[0], actor)
    return league


def change_league(*, league: League, actor: Actor, **settings: Any) -> League:
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        problems: list[Remark] = []
        changed = _configure(league, settings, problems)
        if problems:
            raise IllegalError(problems)
        for name in GROWTH_SETTINGS:
            if name in changed and league.stages.all()[0].is_locked:
                message = _("'%(name)s' cannot change once a stage has locked.") % {"name": name}
                raise Conflict("stage_locked", message, name)
        if changed:
            league.save(update_fields=changed)
            record(league.trail_id, actor, "league.changed", changes=changed)
    return league


def _configure(league: League, settings: Json, problems: list[Remark]) -> dict[str, Json]:
    if "time_zone" in settings:
        with located("time_zone", gather=problems):
            settings["time_zone"] = read_time_zone(settings.pop("time_zone"))
    if "rules" in settings:
        with located("rules", gather=problems):
            settings["rules"] = tidy_house_rules(get_game(league.game), settings.pop("rules"))
    return apply(league, settings, LEAGUE_SETTINGS)
