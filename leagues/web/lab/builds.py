"""The sheets in a job, by their numbers, so that no address need carry one."""

from typing import Any

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import get_game
from engine.values import Json
from leagues.errors import NotFound
from leagues.lab.models import LabJob


def game_of(job: LabJob) -> AnyGame:
    return get_game(job.game, job.rules_version)


def build_of(job: LabJob, build: int, report: int = 0) -> tuple[Json, Any]:
    """A gauntlet's own sheet, a search's build, or one of a report's mix; and its rules."""
    result = job.result or {}
    found = {
        LabJob.Kind.GAUNTLET.value: [([job.request], job.request)],
        LabJob.Kind.COUNTER.value: [(result.get("builds", []), job.request)],
        LabJob.Kind.BALANCE.value: [(each["mix"], each) for each in result.get("reports", [])],
    }[job.kind]
    if not (0 <= report < len(found) and 0 <= build < len(found[report][0])):
        raise NotFound("no_such_build", _("This job has no such build."))
    builds, setting = found[report]
    return builds[build]["sheet"], game_of(job).read_rules(setting["rules"])
