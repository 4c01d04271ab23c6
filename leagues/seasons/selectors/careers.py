"""One entry's league, stage by stage. It reads only lineups, so nothing in it is sealed."""

from dataclasses import dataclass
from typing import Any

from engine.text.remarks import Remark
from engine.values import Json, Usage
from leagues.seasons.models import Absence, Entry, Place, Stage, Standing, UseCount
from leagues.seasons.selectors.season import history_of


@dataclass(frozen=True)
class PlayedStage:
    """`changes` is None if the entry had not played before."""

    stage: Stage
    place: Place
    standing: Standing | None
    sheet: Any
    changes: tuple[Remark, ...] | None
    fired: list[tuple[Usage, UseCount]]


@dataclass(frozen=True)
class Missed:
    """With no `absence`, it was in the lineup until a ruling left it out."""

    stage: Stage
    absence: Absence | None


def career_of(entry: Entry) -> list[PlayedStage | Missed]:
    """Oldest first, leaving out stages that locked before it entered."""
    league, history = entry.league, history_of(entry)
    places = {p.stage_id: p for p in entry.places.select_related("standing").prefetch_related("use_counts")}
    absences = {absence.stage_id: absence for absence in entry.absences.defer("problems")}
    career: list[PlayedStage | Missed] = []
    played = 0
    for stage in league.stages.all():
        place = places.get(stage.pk)
        if place and place.seed is not None:
            sheet = stage.game.load_sheet(place.sheet)
            changes = stage.game.changes(sheet, history[:played], league.growth) if played else None
            counts = {count.label: count for count in place.use_counts.all()}
            skills = stage.game.usage(sheet, [], league.growth)
            fired = [(skill, counts[skill.label]) for skill in skills if skill.label in counts]
            career.append(PlayedStage(stage, place, getattr(place, "standing", None), sheet, changes, fired))
        elif place or stage.pk in absences:
            career.append(Missed(stage, absences.get(stage.pk)))
        played += place is not None
    return career


def reports_of(entry: Entry) -> list[tuple[Stage, Json]]:
    """What befell it after each stage that it finished, newest first. Nothing follows the last stage."""
    stages, placed = list(entry.league.stages.all()), set(entry.places.values_list("stage", flat=True))
    finished = [s for s in stages if s.pk in placed and s.state == Stage.State.FINISHED]
    return [
        (stage, report)
        for stage, played in zip(finished, history_of(entry), strict=False)
        if stage != stages[-1] and (report := stage.game.display.level_up.report(played))
    ][::-1]
