from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Input, Output, RemarkOut, SheetField, pair_of_numbers
from api.serializers.lab_results import LabResultOut
from api.serializers.matches import LogPartOut, LogPartQuery
from engine.lab_tools import MAX_OPPONENTS
from engine.text.remarks import Remark
from leagues.lab import services
from leagues.lab.models import LabJob
from leagues.lab.selectors import jobs_ahead, notice_for


def _whole(least: int, most: int, help_text: str) -> Any:
    return serializers.IntegerField(min_value=least, max_value=most, required=False, help_text=help_text)


def _opponents(child: Any, help_text: str) -> Any:
    return serializers.ListField(child=child, max_length=MAX_OPPONENTS, required=False, help_text=help_text)


class _InGame(Input):
    game = enums.Game(required=False, help_text="A league brings its own.")


class _OnBench(_InGame):
    league = serializers.SlugField(max_length=60, required=False)
    rules = serializers.DictField(required=False, help_text="House rules, where there is no league.")


class _Search(Input):
    seed = _whole(0, services.LARGEST_SEED, "The same seed gives the same result. Default: 0.")
    max_level = _whole(1, services.HIGHEST_LEVEL, "The highest skill level to try. Default: 1.")


class GauntletIn(_OnBench):
    sheet = SheetField(required=False)
    entry = _whole(
        1,
        LARGEST_ID,
        "Your entry in the league, to try its coming stage: its rules, and each sheet as it would play "
        "there. Without `sheet`, the entry's own is tried.",
    )
    stage = _whole(1, LARGEST_ID, "A locked stage of the league. Without one, the built-in field.")
    group = _whole(1, LARGEST_ID, "One group of that stage.")


class CounterSearchIn(_OnBench, _Search):
    lineup = _whole(1, LARGEST_ID, "A locked stage of the league: all its entrants who are still rivals.")
    places = _opponents(serializers.IntegerField(min_value=1, max_value=LARGEST_ID), "Ids from lineups.")
    samples = _opponents(serializers.CharField(max_length=120), "Names of the workshop's samples.")
    sheets = _opponents(SheetField(), "Pasted sheets.")
    stage = _whole(
        1, LARGEST_ID, "Whose rules and points apply. Default: the league's coming stage, or its last."
    )
    entry = _whole(1, LARGEST_ID, "Your entry in the league, to keep to its skills and unlocked levels.")
    matches = _whole(
        services.FEWEST_MATCHES,
        services.MOST_COUNTER_MATCHES,
        "The most to play. Default: 30,000 for each opponent, and at least 150,000.",
    )
    count = _whole(1, services.MOST_BUILDS, "How many builds to return. Default: 5.")


class RuleSetIn(Input):
    preset = serializers.CharField(max_length=60, required=False, help_text="Such as original.")
    rules = serializers.DictField(required=False, help_text="House rules, laid over the preset.")


class BalanceIn(_InGame, _Search):
    rule_sets = serializers.ListField(child=RuleSetIn(), min_length=1, max_length=2)
    matches = _whole(services.FEWEST_MATCHES, services.MOST_BALANCE_MATCHES, "The most for each rule set.")


class LabLogQuery(LogPartQuery):
    opponent = _whole(0, LARGEST_ID, "A gauntlet match's `opponent`, or an index into a search. Default: 0.")
    build = _whole(0, services.MOST_BUILDS - 1, "An index into a search's builds. Default: 0.")


class LabJobOut(Output):
    id = serializers.IntegerField()
    kind = enums.LabJobKind()
    game = enums.Game()
    rules_version = serializers.IntegerField()
    league = serializers.CharField(source="league.slug", allow_null=True)
    state = enums.LabJobState()
    played = serializers.IntegerField()
    total = serializers.IntegerField(help_text="The most matches that it will play.")
    failure = enums.LabJobFailure(allow_null=True)
    error = serializers.CharField(help_text="The failure, in words.")
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)


class ExportedLabJobOut(LabJobOut):
    request = serializers.DictField(help_text="What was asked, with every sheet and rule in full.")
    result = LabResultOut(allow_null=True, help_text="Null until it is done.")


class LabJobDetailOut(ExportedLabJobOut):
    ahead = serializers.SerializerMethodField(help_text="Unfinished jobs before a waiting one.")
    notices = serializers.SerializerMethodField(help_text="Says so if no lab worker is running.")

    def get_ahead(self, job: LabJob) -> int:
        return jobs_ahead(job)

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, job: LabJob) -> Any:
        notice = notice_for(job)
        return RemarkOut([Remark("no_lab_worker", notice)] if notice else [], many=True).data


class LabQuotaOut(Output):
    limit = serializers.IntegerField(help_text="Jobs in any 24 hours.")
    used = serializers.IntegerField()
    left = serializers.IntegerField()
    unfinished = serializers.IntegerField()
    frees_at = serializers.DateTimeField(allow_null=True, help_text="When the oldest stops counting.")


class LabJobLogOut(LogPartOut):
    hp = pair_of_numbers("Yours, then theirs.")
    turns = serializers.IntegerField()
