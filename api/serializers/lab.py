from typing import Any

from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Input, Output, SheetField
from leagues.lab import services
from leagues.lab.models import Job
from leagues.lab.selectors import jobs_ahead, notice_for


def _whole(least: int, most: int, help_text: str) -> Any:
    return serializers.IntegerField(min_value=least, max_value=most, required=False, help_text=help_text)


def _opponents(child: Any, help_text: str) -> Any:
    most = services.MOST_OPPONENTS
    return serializers.ListField(child=child, max_length=most, required=False, help_text=help_text)


class _InGame(Input):
    game = serializers.CharField(max_length=20, required=False, help_text="A league brings its own.")


class _OnBench(_InGame):
    league = serializers.SlugField(max_length=60, required=False)
    rules = serializers.DictField(required=False, help_text="House rules, where there is no league.")


class _Search(Input):
    seed = _whole(0, services.LARGEST_SEED, "The same seed gives the same result. Default: 0.")
    max_level = _whole(1, services.HIGHEST_LEVEL, "The highest skill level to try. Default: 1.")


class GauntletIn(_OnBench):
    sheet = SheetField()
    stage = _whole(1, LARGEST_ID, "A locked stage of the league. Without one, the built-in field.")
    group = _whole(1, LARGEST_ID, "One group of that stage.")


class CounterIn(_OnBench, _Search):
    places = _opponents(serializers.IntegerField(min_value=1, max_value=LARGEST_ID), "Ids from lineups.")
    samples = _opponents(serializers.CharField(max_length=120), "Names of the workshop's samples.")
    sheets = _opponents(SheetField(), "Pasted sheets.")
    stage = _whole(1, LARGEST_ID, "Whose rules apply. Default: the league's coming stage, or its last.")
    entry = _whole(1, LARGEST_ID, "Your entry in the league, to keep to its skills and unlocked levels.")
    matches = _whole(services.FEWEST_MATCHES, services.MOST_COUNTER_MATCHES, "The most to play.")
    count = _whole(1, services.MOST_BUILDS, "How many builds to return. Default: 5.")


class RuleSetIn(Input):
    preset = serializers.CharField(max_length=60, required=False, help_text="Such as original.")
    rules = serializers.DictField(required=False, help_text="House rules, laid over the preset.")


class BalanceIn(_InGame, _Search):
    rule_sets = serializers.ListField(child=RuleSetIn(), min_length=1, max_length=2)
    matches = _whole(services.FEWEST_MATCHES, services.MOST_BALANCE_MATCHES, "The most for each rule set.")


class LabMatchIn(Input):
    opponent = _whole(0, LARGEST_ID, "A gauntlet match's `opponent`, or an index into a search. Default: 0.")
    build = _whole(0, services.MOST_BUILDS - 1, "An index into a search's builds. Default: 0.")


class JobOut(Output):
    id = serializers.IntegerField()
    kind = serializers.CharField(help_text="gauntlet, counter or balance.")
    game = serializers.CharField()
    rules_version = serializers.IntegerField()
    league = serializers.CharField(source="league.slug", allow_null=True)
    state = serializers.CharField(help_text="waiting, running, done, failed or cancelled.")
    played = serializers.IntegerField()
    total = serializers.IntegerField(help_text="The most matches that it will play.")
    failure = serializers.CharField(help_text="A code, if it failed.")
    error = serializers.CharField()
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)


class ExportedJobOut(JobOut):
    request = serializers.DictField(help_text="What was asked, with every sheet and rule in full.")
    result = serializers.DictField(allow_null=True, help_text="Null until it is done.")


class WholeJobOut(ExportedJobOut):
    ahead = serializers.SerializerMethodField(help_text="Unfinished jobs before a waiting one.")
    notice = serializers.SerializerMethodField(help_text="Says so if no lab worker is running.")

    def get_ahead(self, job: Job) -> int:
        return jobs_ahead(job)

    def get_notice(self, job: Job) -> str:
        return notice_for(job)


class LabQuotaOut(Output):
    limit = serializers.IntegerField(help_text="Jobs in any 24 hours.")
    used = serializers.IntegerField()
    left = serializers.IntegerField()
    unfinished = serializers.IntegerField()
    frees_at = serializers.DateTimeField(allow_null=True, help_text="When the oldest stops counting.")


class LabLogOut(Output):
    scores = serializers.ListField(child=serializers.IntegerField(), help_text="Yours, then theirs.")
    length = serializers.IntegerField()
    events = serializers.ListField(child=serializers.DictField(), help_text="As in a match's log.")
