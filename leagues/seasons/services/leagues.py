"""Founding, changing, copying, cancelling and deleting a league."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db import IntegrityError
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.season.state import default_name
from engine.stages import check_sequence
from engine.stages.sequence import not_last
from engine.text.remarks import IllegalError, Remark, located
from engine.values import Json
from leagues.audit.services import erase_trail, inherit_masks, record, start_trail
from leagues.characters.models import Picture
from leagues.characters.profiles import erase_pictures
from leagues.database import writing
from leagues.errors import Conflict
from leagues.long_requests import Lane
from leagues.players.actors import Actor
from leagues.players.admission import is_new, require_founder
from leagues.seasons.models import DiceSecret, Doubt, Farewell, League, Staff, Stage, Submission
from leagues.seasons.selectors.leagues import (
    planned_stages,
    require_live,
    require_organiser,
    wait_if_large,
    why_taken_down,
)
from leagues.seasons.selectors.series import shows_private_sheets
from leagues.seasons.services.doubts import minding_settings
from leagues.seasons.services.eligibility import minding_quota
from leagues.seasons.services.opening import open_next_stage
from leagues.seasons.services.people import bar_player, invite_all, offer_role
from leagues.seasons.services.rescheduling import (
    KeepTimes,
    keep_clock_times,
    keep_matchdays_apart,
    times_in_doubt,
)
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.stages import check_rules, configure_stage, lasting_settings
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_COLUMNS, apply, settings_of
from leagues.seasons.times import read_recurrence, read_time_zone


@writing()
def create_league(
    *,
    actor: Actor,
    slug: str,
    stages: Sequence[Mapping[str, Any]],
    game: str = DEFAULT_GAME,
    stated_seed: str = "",
    **settings: Any,
) -> League:
    """The actor becomes its organiser, and its first stage opens unless it has a later opening time.

    A `stated_seed` makes the dice known beforehand, so only a league file may give one.
    """
    require_founder(actor)
    league = League(
        slug=slug,
        game=game,
        stated_seed=stated_seed,
        created_by=None if actor.is_operator else actor.signed_in(),
        awaits_listing=is_new(actor),
    )
    problems: list[Remark] = []
    _configure(league, settings, problems)
    if stated_seed and not (actor.is_operator and get_game(game).has_dice):
        message = _("Only the file of a league whose game has dice can state a seed. Leave it out.")
        problems.append(Remark("no_dice", message, ("seed",)))
    planned = []
    for index, plan in enumerate(stages):
        planned.append(Stage(league=league, number=index + 1, name=default_name(index + 1)))
        with located("stages", index, gather=problems):
            configure_stage(planned[-1], plan)
    if problems:
        raise IllegalError(problems)
    if early := [not_last(stage.number - 1) for stage in planned[:-1] if stage.plan.repeat]:
        raise IllegalError(early)
    check_sequence([stage.plan for stage in planned], get_game(game).largest_group)

    league.trail = start_trail()
    try:
        league.save()
    except IntegrityError:
        message = _("Another league has the address '%(slug)s'. Choose another.") % {"slug": slug}
        raise Conflict("slug_taken", message, "slug") from None
    Stage.objects.bulk_create(planned)
    check_rules(planned)
    if league.created_by:
        Staff.objects.create(league=league, player=league.created_by, role=Staff.Role.ORGANISER)
    record(
        league.trail_id,
        actor,
        "league.created",
        **recorded_settings(league),
        organiser=league.created_by.opaque_id if league.created_by else None,
        stages=[settings_of(stage, STAGE_COLUMNS) for stage in planned],
    )
    open_next_stage(league, actor)
    return league


def recorded_settings(league: League) -> Json:
    """As the trail and a bundle hold them."""
    stated = ["stated_seed"] if league.stated_seed else []
    return settings_of(league, ["slug", "game", *LEAGUE_SETTINGS, *stated])


def change_league(
    *, league: League, actor: Actor, reason: str = "", keep_times: str = KeepTimes.MOMENT, **settings: Any
) -> League:
    """`keep_times` says what a new time zone does to the openings and deadlines to come."""
    require_organiser(actor, league)
    if "rules" in settings and settings["rules"] != league.rules:  # Every sheet is then checked again.
        wait_if_large(league, Lane.CHANGES)
    with league_lock(league.pk) as league, minding_settings(league, actor), minding_quota(league):
        problems: list[Remark] = []
        old_zone = league.time_zone
        changed = _configure(league, settings, problems)
        if not (changed or settings).keys() <= {"visibility", "archived"}:
            require_live(league)
        if problems:
            raise IllegalError(problems)
        for name in changed:
            if LEAGUE_SETTINGS[name].freezes_at_first_lock and league.recent_stages[0].is_locked:
                message = _("'%(name)s' cannot change once a stage has locked.") % {"name": name}
                raise Conflict("stage_locked", message, name)
        if "carry_levels" in changed and league.entries.exists():
            message = _("Whether levels carry over cannot change once anyone has entered.")
            raise Conflict("has_entries", message, "carry_levels")
        if "visibility" in changed and shows_private_sheets(league):
            message = _("Its entries carry sheets in from a private season. Make that season public first.")
            raise Conflict("carries_private_sheets", message, "visibility")
        if "rules" in changed:
            check_rules(league.recent_stages)
        if changed:
            league.save(update_fields=changed)
            record(league.trail_id, actor, "league.changed", changes=changed, reason=reason)
        if keep_times == KeepTimes.CLOCK and (times := times_in_doubt(league, old_zone, league.time_zone)):
            keep_clock_times(times, actor, reason)
            league.refresh_from_db()
        if "time_zone" in changed:
            keep_matchdays_apart(league, actor, reason)
    return league


@writing()
def copy_league(*, league: League, actor: Actor, slug: str, **settings: Any) -> League:
    """A new season: the same settings, stages, invitations and bars, and its staff's roles on offer."""
    require_organiser(actor, league)
    if league.taken_down_at:
        raise Conflict("taken_down", why_taken_down(league))
    stages = [lasting_settings(stage) | {"deadline": _undated(stage)} for stage in planned_stages(league)]
    with located("rules"):
        settings["rules"] = tidy_house_rules(
            get_game(league.game), settings.get("rules", {}), over=league.rules
        )
    afresh: dict[str, Any] = {"entry_open": True, "archived": False, "carry_levels": False}
    unmasked = {"name": slug, "description": ""}
    afresh |= {key: new for key, new in unmasked.items() if league.masks.is_stand_in(getattr(league, key))}
    for stage in stages:
        if league.masks.is_stand_in(stage.get("name") or ""):
            del stage["name"]
    settings = settings_of(league, LEAGUE_SETTINGS) | afresh | settings
    copy = create_league(actor=actor, slug=slug, game=league.game, stages=stages, **settings)
    copy.series, copy.follows = league.series or league.pk, league
    copy.has_masks = league.has_masks and inherit_masks(league.trail_id, copy.trail_id)
    copy.save(update_fields=["series", "follows", "has_masks"])
    for post in league.staff.exclude(player=actor.player).order_by("pk"):
        offer_role(league=copy, actor=actor, player=post.player, role=post.role)
    invited = (
        league.invitations.filter(player__isnull=False, is_return=False)
        .select_related("player")
        .order_by("pk")
    )
    invite_all(league=copy, actor=actor, players=[each.player for each in invited if each.player])
    for bar in league.bars.filter(player__is_superuser=False).order_by("pk"):
        bar_player(league=copy, actor=actor, player=bar.player, reason=bar.reason)
    return copy


def _undated(stage: Stage) -> str | None:
    recurrence = read_recurrence(stage.recurrence)
    return str(replace(recurrence, start=None)) if recurrence else stage.duration


def cancel_league(*, league: League, actor: Actor, reason: str) -> League:
    """What has locked stands, and plays to its end. Sheets that are sealed stay sealed for good."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        require_live(league)
        coming = [stage for stage in league.recent_stages if stage.has_a_lock_to_come]
        if not coming:
            raise Conflict("stage_locked", _("Every stage has locked, so there is nothing left to cancel."))
        for stage in coming:
            if stage.state != Stage.State.PLAYING:
                stage.state, stage.hold = Stage.State.CANCELLED, ""
                stage.save(update_fields=["state", "hold"])
        league.cancelled_at, league.cancelled_for = timezone.now(), reason
        league.save(update_fields=["cancelled_at", "cancelled_for"])
        record(league.trail_id, actor, "league.cancelled", stages=[s.number for s in coming], reason=reason)
    return league


def delete_league(*, league: League, actor: Actor) -> None:
    """Delete a league that has never locked, which frees its slug. Each entrant is left a farewell."""
    require_organiser(actor, league)
    wait_if_large(league, Lane.CHANGES)
    with league_lock(league.pk) as league:
        if league.has_ever_locked:
            message = _(
                "This league has locked a stage, so its results stay on the record. Archive it instead."
            )
            raise Conflict("stage_locked", message)
        submissions = Submission.objects.filter(entry__league=league)
        own = submissions.filter(submitted_by=F("entry__owner")).order_by("pk")
        texts, rules = dict(own.values_list("entry", "text")), league.recent_stages[0].rules_in_force()
        about = {
            "league": league.name,
            "game": league.game,
            "rules": get_game(league.game).write_rules(rules),
        }
        entered = league.entries.filter(owner__is_active=True, withdrawn_at=None).order_by("pk")
        now = timezone.now()
        Farewell.objects.bulk_create(
            Farewell(**about, player_id=owner, name=name, text=texts.get(pk, ""), at=now)
            for pk, owner, name in entered.values_list("pk", "owner", "name")
        )
        erase_pictures(Picture.objects.filter(entry__league=league))
        for rows in (
            *(Doubt.objects.filter(stage__league=league), DiceSecret.objects.filter(stage__league=league)),
            *(submissions, league.entries.all(), league.stages.all()),
            *(league.invitations.all(), league.bars.all(), league.staff.all()),
        ):
            rows.delete()
        League.objects.filter(follows=league).update(follows=league.follows_id)
        league.delete()
        erase_trail(league.trail_id)


def _configure(league: League, settings: Json, problems: list[Remark]) -> dict[str, Json]:
    if "time_zone" in settings:
        with located("time_zone", gather=problems):
            settings["time_zone"] = read_time_zone(settings.pop("time_zone"))
    if "rules" in settings:
        with located("rules", gather=problems):
            settings["rules"] = tidy_house_rules(
                get_game(league.game), settings.pop("rules"), over=league.rules
            )
    return apply(league, settings, LEAGUE_SETTINGS)


def mark_told(farewell: Farewell) -> bool:
    """Mark it, and its player's others from that league. Return whether they were still untold."""
    same = Farewell.objects.filter(player=farewell.player_id, league=farewell.league, at=farewell.at)
    return bool(same.filter(is_told=False).update(is_told=True))
