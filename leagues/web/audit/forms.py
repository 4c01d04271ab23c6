"""The auditor's filters, whose keys follow the API's, and the form that starts a re-verification."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from engine.stages import Reason
from leagues.matches.selectors.searching import OUTCOMES_OF_AN_ENTRY, bracket_rounds
from leagues.proof.services import LARGEST_SAMPLE, LARGEST_SEED
from leagues.seasons.models import League, Stage
from leagues.web.audit.action_sentences import KINDS
from leagues.web.forms import Form

_ALL = ("", _("All"))
_LARGEST_ROUND = 2**15 - 1


class _Filter(Form):
    stage = forms.TypedChoiceField(label=_("Stage"), coerce=int, empty_value=None, required=False)
    entry = forms.TypedChoiceField(label=_("Entry"), coerce=int, empty_value=None, required=False)

    def __init__(self, league: League, query: Any) -> None:
        super().__init__(query)
        fields: dict[str, Any] = self.fields
        fields["stage"].choices = [
            _ALL,
            *((stage.number, stage.title) for stage in league.stages.only("league", "number", "name")),
        ]
        fields["entry"].choices = [_ALL, *league.entries.order_by("name", "pk").values_list("pk", "name")]


class TrailFilter(_Filter):
    action = forms.ChoiceField(label=_("About"), choices=[_ALL, *KINDS.items()], required=False)
    actor = forms.UUIDField(required=False, widget=forms.HiddenInput)
    field_order = ["action"]


class MatchFilter(_Filter):
    round = forms.IntegerField(label=_("Round"), min_value=1, max_value=_LARGEST_ROUND, required=False)
    bracket_round = forms.ChoiceField(label=_("Round of a bracket"), required=False)
    outcome = forms.ChoiceField(
        label=_("Outcome"),
        required=False,
        choices=[
            _ALL,
            ("win", _("The entry won")),
            ("loss", _("The entry lost")),
            ("draw", _("No winner")),
            ("a", _("Side A won")),
            ("b", _("Side B won")),
        ],
    )
    ruling = forms.ChoiceField(
        label=_("Organiser's ruling"),
        required=False,
        choices=[
            _ALL,
            ("any", _("Decided by a ruling")),
            ("none", _("Not decided by a ruling")),
            (Reason.OVERRULED, _("Overruled")),
            (Reason.RULED_DRAW, _("Ruled a draw")),
            (Reason.FORFEIT, _("Forfeited")),
            (Reason.ABSENT, _("Forfeited by sitting out")),
            (Reason.STRUCK, _("Struck from the table")),
            (Reason.BETTER_SEED, _("Won by the better seed")),
            (Reason.SAME_OWNER, _("One owner on both sides")),
        ],
    )
    superseded = forms.BooleanField(label=_("Only those that no longer stand"), required=False)
    after = forms.IntegerField(min_value=0, max_value=2**62, required=False, widget=forms.HiddenInput)
    field_order = ["stage", "round", "bracket_round"]

    def __init__(self, league: League, query: Any) -> None:
        """A bracket names its rounds, and any other format numbers them."""
        super().__init__(league, query)
        fields: dict[str, Any] = self.fields
        if rounds := bracket_rounds(league.recent_stages):
            fields["bracket_round"].choices = [_ALL, *rounds.items()]
            fields["round"].label = _("Round of a round robin or a Swiss")
        else:
            del fields["bracket_round"]
        if all(stage.plan.format.is_knockout for stage in league.recent_stages):
            del fields["round"]

    def clean(self) -> None:
        if self.cleaned_data.get("outcome") in OUTCOMES_OF_AN_ENTRY and not self.data.get("entry"):
            self.add_error("outcome", _("Choose an entry to go with this."))


class ReverificationForm(Form):
    stage = forms.TypedChoiceField(label=_("Stage"), coerce=int)
    sample = forms.IntegerField(
        label=_("Matches to replay"),
        help_text=_("Leave it empty for all of them."),
        min_value=1,
        max_value=LARGEST_SAMPLE,
        required=False,
    )
    seed = forms.IntegerField(
        label=_("Seed of the sample"),
        help_text=_("Give an earlier one to draw the same matches again."),
        min_value=0,
        max_value=LARGEST_SEED,
        required=False,
    )

    def __init__(self, stages: list[Stage], data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["stage"].choices = [(stage.number, stage.title) for stage in reversed(stages)]
