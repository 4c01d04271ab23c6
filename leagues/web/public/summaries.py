"""A league's settings, plans and rulings in short sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.games import get_game
from engine.season.rulings import Scope, in_force, scope_of
from engine.values import BetweenStages, Json, Levels
from leagues.matches.models import Ruling
from leagues.matches.selectors.rulings import rulings_of
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.matchdays import recurrence_in
from leagues.seasons.selectors.notices import has_several_locks
from leagues.seasons.settings import LEAGUE_SETTINGS
from leagues.seasons.times import read_duration


def plan_in_short(stage: Stage) -> Iterator[str]:
    plan = stage.plan
    yield plan.format.label
    if plan.groups > 1:
        yield (_("%(count)d divisions") if plan.has_divisions else _("%(count)d groups")) % {
            "count": plan.groups
        }
    if plan.promote:
        yield _("%(count)d up and %(count)d down") % {"count": plan.promote}
    if plan.rounds:
        yield ngettext("%(count)d round", "%(count)d rounds", plan.rounds) % {"count": plan.rounds}
    if count := plan.rounds_per_matchday:
        yield ngettext("%(count)d round each matchday", "%(count)d rounds each matchday", count) % {
            "count": count
        }
    if recurrence := recurrence_in(stage, stage.matchday):
        yield f"{recurrence.title} ({stage.league.time_zone})"
    elif (stage.has_matchdays or not stage.deadline) and (duration := read_duration(stage.duration or "")):
        yield _("%(duration)s to send sheets") % {"duration": duration.title}
    if plan.third_place:
        yield _("with a match for third place")
    if plan.final_reset:
        yield _("with a second final if the losers' side wins the first")
    if plan.repeat:
        yield _("repeats for ever")
    if plan.take_per_group:
        yield _("the top %(count)d of each group before") % {"count": plan.take_per_group}
    if plan.take and plan.take_per_group:
        yield _("then the best of the rest, to make %(count)d") % {"count": plan.take}
    elif plan.take and plan.repeat:
        yield _("the top %(count)d stay on the hill") % {"count": plan.take}
    elif plan.take:
        yield _("the top %(count)d of the stage before") % {"count": plan.take}
    if stage.budget:
        yield _("budget %(budget)d") % {"budget": stage.budget}
    if stage.house_rules:
        yield _("with house rules of its own")


def settings_in_short(league: League) -> Iterator[tuple[str, object]]:
    growth = league.growth
    if has_several_locks(league):
        for name, setting in get_game(league.game).display.level_up.settings().items():
            if name != "use" or growth.levels != Levels.OFF:
                first = next(iter(setting.choices.values()))
                yield setting.label, setting.choices.get(getattr(growth, name), first)
                if name == "between_stages" and growth.between_stages == BetweenStages.REFIT:
                    yield str(LEAGUE_SETTINGS["refit_points"].label), growth.refit_points
    if league.carry_levels:
        yield str(LEAGUE_SETTINGS["carry_levels"].label), _("Yes")
    if league.is_a_hill and league.lock_on_challenge:
        yield str(LEAGUE_SETTINGS["challenges_per_day"].label), league.challenges_per_day
    yield _("Entries per player"), league.entries_per_player
    if league.approval:
        yield _("Approval"), _("An organiser approves each entry")


@dataclass(frozen=True)
class RulingRow:
    ruling: Ruling
    sentence: str
    undone: bool


def rulings_told(stage: Stage, *previewed: Ruling) -> list[RulingRow]:
    rulings = [*rulings_of(stage), *previewed]
    names = dict(stage.places.values_list("entry", "name")) if rulings else {}
    standing = in_force([(ruling.kind, ruling.details) for ruling in rulings])
    return [
        RulingRow(each, _sentence(each, names), each.kind != Ruling.Kind.UNDO and each.number not in standing)
        for each in rulings
    ]


def _sentence(ruling: Ruling, names: Mapping[int, str]) -> str:
    details: Json = ruling.details
    match ruling.kind:
        case Ruling.Kind.DISQUALIFY:
            if details["penalty"] == "forfeit":
                message = _("%(name)s is disqualified, and forfeits its matches.")
            else:
                message = _("%(name)s is disqualified, and its matches count for nobody.")
            if scope_of(details) is Scope.LEAGUE:
                message += " " + _("It is out of the league.")
            return message % {"name": names[details["entry"]]}
        case Ruling.Kind.OVERRULE:
            a, b = (names[entry] for entry in details["entries"])
            if details["winner"] is None:
                return _("%(a)s against %(b)s counts as a draw.") % {"a": a, "b": b}
            message = _("%(a)s against %(b)s counts as a win for %(winner)s.")
            return message % {"a": a, "b": b, "winner": names[details["winner"]]}
        case Ruling.Kind.BREAK_TIE:
            order = ", ".join(names[entry] for entry in details["entries"])
            return _("A tie is broken in this order: %(names)s.") % {"names": order}
        case Ruling.Kind.REPLAY:
            return _("The stage is played again under rules version %(rules_version)d.") % details
    return _("Ruling %(undoes)d is undone.") % details
