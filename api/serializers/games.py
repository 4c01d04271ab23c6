"""What each game writes for itself: sheets, rules and a log's events. These only describe it."""

from rest_framework import serializers

from api.serializers.base import Either, Open, Verbatim, pair_of_numbers


class DuelSkillOut(Verbatim):
    skill = serializers.CharField(help_text="Its kind, such as sonic.")
    label = serializers.CharField(help_text="What lines and targets call it.")  # type: ignore[assignment]
    level = serializers.IntegerField()
    target = serializers.CharField(allow_null=True)


class DuelSheetOut(Verbatim):
    name = serializers.CharField()
    hp = serializers.IntegerField()
    skills = DuelSkillOut(many=True)
    lines = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField()), help_text="One for each point of speed."
    )


class MechOut(Verbatim):
    frame = serializers.CharField()
    legs = serializers.CharField()
    faction = serializers.CharField()
    right = serializers.CharField(allow_null=True)
    left = serializers.CharField(allow_null=True)
    fcs = serializers.CharField(allow_null=True)
    gear = serializers.CharField(allow_null=True)
    crew = serializers.CharField(required=False, help_text="Only if it has one.")
    plates = serializers.ListField(child=serializers.IntegerField())
    target = serializers.CharField()
    aim = serializers.IntegerField()
    doctrine = serializers.ListField(child=serializers.CharField())


class BrokenPartOut(Verbatim):
    mech = serializers.IntegerField(help_text="Counted from 1.")
    slot = serializers.CharField()


class MechSheetOut(Verbatim):
    name = serializers.CharField()
    mechs = MechOut(many=True)
    troops = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        help_text="Each as `kind -> order`. Only if it has any.",
    )
    broken = BrokenPartOut(many=True, required=False, help_text="Only in a lineup.")


class SheetOut(Either):
    """A sheet in its game's canonical form."""

    shapes = (DuelSheetOut, MechSheetOut)


class RulesOut(Open):
    """Every number of a game's rules. The keys are those of its house rules."""

    budget = serializers.IntegerField()


class CitationOut(Verbatim):
    id = serializers.CharField()
    title = serializers.CharField()
    ruling = serializers.BooleanField(help_text="It is our ruling, and not the original's rule.")


class LogEventOut(Open):
    """Each type of event has further keys of its own."""

    type = serializers.CharField()
    turn = serializers.IntegerField()
    hp = pair_of_numbers("What the two sides have left just after it.")
    text = serializers.CharField()
    rule = CitationOut()
