"""One entry's league, stage by stage. It reads only lineups, so nothing in it is sealed."""

from dataclasses import dataclass
from typing import Any

from engine.season import state
from engine.text.remarks import Remark
from engine.values import Appearance, Json, Tally, Usage
from leagues.seasons.models import Absence, Entry, Place, Stage, Standing
from leagues.seasons.selectors.season import as_shown, load_season

_MOST_REPORTS = 50
_PAST_REPEATS = 5


@dataclass(frozen=True)
class PlayedStage:
    """It shows the entry's last matchday there. `changes` is None if it had not played before that."""

    stage: Stage
    place: Place
    standing: Standing | None
    sheet: Any
    changes: tuple[Remark, ...] | None
    fired: list[tuple[Usage, Tally]]
    earlier_changes: list[tuple[int, tuple[Remark, ...]]]
    """By matchday, newest first."""


@dataclass(frozen=True)
class Missed:
    """With no `absence`, it was in the lineup until a ruling left it out."""

    stage: Stage
    absence: Absence | None


def _stages_of(entry: Entry) -> list[Stage]:
    """The league's recent ones, and the last few of a hill's past repeats in which it played."""
    league = entry.league
    past = league.stages.filter(is_past=True, places__entry=entry).order_by("-number")[:_PAST_REPEATS]
    return sorted(
        [*league.recent_stages, *(past if league.is_a_hill else ())], key=lambda stage: stage.number
    )


def _appearances(entry: Entry, stages: list[Stage]) -> list[tuple[int, state.Place, Appearance[Any, Any]]]:
    """Each of its places in those stages and its last in any other, oldest first, with its stage's number."""
    past = [stage for stage in stages if stage.is_past]
    season = load_season(entry.league, Entry.objects.filter(pk=entry.pk), whole=True, also=past)
    appearance = as_shown(entry.league, season).appearances()
    return [
        (stage.number, place, appearance(entry.pk, stage, place))
        for stage in season.stages
        for place in stage.places.get(entry.pk, ())
    ]


def career_of(entry: Entry) -> list[PlayedStage | Missed]:
    """Oldest first, leaving out stages that locked before it entered."""
    league, stages = entry.league, _stages_of(entry)
    played, shown = _appearances(entry, stages), entry.places.filter(stage__in=stages).exclude(matchday=None)
    places = {place.stage_id: place for place in shown.select_related("standing")}
    absences = {each.stage_id: each for each in entry.absences.filter(stage__in=stages).defer("problems")}
    career: list[PlayedStage | Missed] = []
    for stage in stages:
        game, place = stage.game, places.get(stage.pk)
        own = [index for index, (number, *_rest) in enumerate(played) if number == stage.number]
        if place and place.seed is not None and own:
            changes = {
                played[n][1].matchday: game.changes(played[n][2].sheet, [played[n - 1][2]], league.growth)
                for n in reversed(own)
                if n
            }
            _number, last, appearance = played[own[-1]]
            counts = {tally.label: tally for tally in last.tallies}
            skills = game.usage(appearance.sheet, [], league.growth)
            fired = [(skill, counts[skill.label]) for skill in skills if skill.label in counts]
            latest, standing = changes.pop(last.matchday, None), getattr(place, "standing", None)
            earlier = [(matchday, remarks) for matchday, remarks in changes.items() if remarks]
            career.append(PlayedStage(stage, place, standing, appearance.sheet, latest, fired, earlier))
        elif place or stage.pk in absences:
            career.append(Missed(stage, absences.get(stage.pk)))
    return career


def reports_of(entry: Entry) -> list[tuple[Stage, int, Json]]:
    """What befell it after its latest matchdays, newest first. Nothing follows the season's last."""
    stages, reports = _stages_of(entry), []
    for number, place, played in _appearances(entry, stages)[::-1][:_MOST_REPORTS]:
        if (stage := next((each for each in stages if each.number == number), None)) is None:
            continue
        is_last = stage == stages[-1] and place.matchday == stage.last_matchday
        has_been_played = place.matchday <= stage.last_played
        if has_been_played and not is_last and (report := stage.game.display.level_up.report(played)):
            reports.append((stage, place.matchday, report))
    return reports
