"""Tags for the pages that follow a league."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.template import Context
from django.utils.safestring import SafeString

from engine.games import get_game
from engine.standings.criteria import criterion_named
from engine.values import Json
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors import careers, directory, notices
from leagues.series.selectors import seasons_of
from leagues.web.caching.gaps import is_among
from leagues.web.caching.parts import small_part
from leagues.web.public import calls, summaries

register = template.Library()


@register.simple_tag(takes_context=True)
def organises(context: Context, league_id: int) -> bool:
    return is_among(context["request"], "organisers", league_id)


@register.simple_tag(takes_context=True)
def offer_of(context: Context, call: calls.Call) -> dict[str, Any]:
    return calls.offer_to(Actor.of(context["request"]), call)


@register.simple_tag(takes_context=True)
def sees_other_seasons(context: Context, league_id: int, series: int | None) -> bool:
    return len(seasons_of(Actor.of(context["request"]), League(pk=league_id, series=series))) > 1


@register.filter
def entry_tags(entry: Entry) -> SafeString:
    shown = ("is_guest", "suspended", "on_staff", "is_withdrawn", "is_disqualified", "status")
    return small_part("public/entry_tags", **{name: getattr(entry, name, False) for name in shown})


@register.filter
def state_tags(stage: Stage) -> SafeString:
    shown = ("state", "has_matchdays", "is_locked", "matchday", "last_matchday")
    title = str(Stage.State(stage.state).label)
    return small_part("public/state_tags", title=title, **{name: getattr(stage, name) for name in shown})


@register.filter
def criteria_named(names: Iterable[str]) -> list[object]:
    return list(map(criterion_named, names))


@register.filter
def plan_in_short(stage: Stage) -> str:
    return " · ".join(summaries.plan_in_short(stage))


@register.filter
def title_of(stage: Stage, matchday: int) -> str:
    return stage.title_of(matchday)


@register.filter
def group_title(stage: Stage, group: int) -> str:
    return stage.plan.group_title(group)


@register.filter
def has_several_locks(league: League) -> bool:
    return notices.has_several_locks(league)


@register.filter
def present_stage(league: League) -> Stage:
    return directory.present_stage(league)


@register.filter
def stages_in_sight(league: League) -> list[Stage]:
    """All but a hill's earlier repeats, which its history lists."""
    latest = league.overall_stages
    return [s for s in league.recent_stages if not (s.plan.repeat and s.finished_at) or s in latest]


@register.filter
def pick_titles(stage: Stage, picks: Iterable[str]) -> list[str]:
    return sorted(map(stage.game.display.pick_name, picks))


@register.filter
def label_title(league: League, label: str) -> str:
    return get_game(league.game).display.rule_book.label_title(label)


@register.simple_tag
def reports_of(entry: Entry) -> list[tuple[Stage, int, Json]]:
    return careers.reports_of(entry)
