"""What each kind of lab job finds."""

from typing import Any

from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Either, Number, Verbatim, pair_of_numbers
from api.serializers.games import RulesOut, SheetOut


def _grid(help_text: str) -> Any:
    row = serializers.ListField(child=serializers.IntegerField())
    return serializers.ListField(child=row, help_text=help_text)


class OddsOut(Verbatim):
    """Single games, over every roll of the dice."""

    games = serializers.IntegerField()
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    lost = serializers.IntegerField()
    rate = serializers.IntegerField(help_text="The percentage won.")
    interval = pair_of_numbers("That percentage's 95% Wilson interval.")


class GauntletMatchOut(Verbatim):
    opponent = serializers.IntegerField(help_text="What the job's log takes.")
    name = serializers.CharField()
    rank = serializers.IntegerField()
    place = serializers.IntegerField(allow_null=True, help_text="Its id in a lineup.")
    sheet = SheetOut()
    outcome = enums.Outcome()
    hp = pair_of_numbers("Yours, then theirs.")
    turns = serializers.IntegerField()
    seed = serializers.CharField(required=False, help_text="In a game of dice, with your sheet listed first.")
    odds = OddsOut(required=False)


class GauntletResultOut(Verbatim):
    rank = serializers.IntegerField()
    of = serializers.IntegerField()
    tied = serializers.BooleanField()
    decided_by = serializers.CharField(allow_null=True)
    points = Number()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    criteria = serializers.ListField(child=enums.Criterion())
    values = serializers.DictField(child=Number(allow_null=True), help_text="By criterion.")
    matches = GauntletMatchOut(many=True)
    rolls = serializers.IntegerField(
        required=False, help_text="In a game of dice, how often yours were played. The middle roll is shown."
    )
    ranks = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="The best and worst in nine rolls of ten."
    )
    odds = OddsOut(required=False)


class CounterBuildOut(Verbatim):
    sheet = SheetOut()
    hp = _grid("Against each opponent: its own, then theirs.")
    margin = Number(help_text="Its worst.")
    points = Number(
        required=False, help_text="By the stage's awards. A search run by version 1.0.0 has none."
    )
    wins = serializers.IntegerField(required=False)
    draws = serializers.IntegerField(required=False)
    losses = serializers.IntegerField(required=False)


class CounterResultOut(Verbatim):
    builds = CounterBuildOut(many=True, help_text="By points, then by margin.")


class MixedBuildOut(Verbatim):
    sheet = SheetOut()
    weight = Number()


class BestCounterOut(Verbatim):
    sheet = SheetOut()
    margin = Number()


class SkillShareOut(Verbatim):
    skill = serializers.CharField()
    share = Number()
    levels = serializers.DictField(child=Number())


class BalanceRatesOut(Verbatim):
    draws = Number()
    double_knockouts = Number()
    time_outs = Number()


class BalanceReportOut(Verbatim):
    rules = RulesOut()
    seed = serializers.IntegerField()
    max_level = serializers.IntegerField()
    matches = serializers.IntegerField()
    iterations = serializers.IntegerField()
    converged = serializers.BooleanField()
    mix = MixedBuildOut(many=True)
    best_counter = BestCounterOut()
    matrix = _grid("The mix against itself: 1, 0 or -1 for the row's build.")
    margins = _grid("The same, in HP.")
    cycles = _grid("Indexes into the mix.")
    skills = SkillShareOut(many=True)
    levels = serializers.DictField(child=Number())
    rates = BalanceRatesOut()


class BalanceResultOut(Verbatim):
    reports = BalanceReportOut(many=True, help_text="One for each rule set.")


class LabResultOut(Either):
    """By the job's kind."""

    shapes = (GauntletResultOut, CounterResultOut, BalanceResultOut)
