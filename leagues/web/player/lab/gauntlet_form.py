from collections.abc import Iterator

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.values import Json
from leagues.characters.selectors import get_character, library
from leagues.lab.coming import present_sheet
from leagues.lab.models import LabJob
from leagues.lab.services import start_gauntlet
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.agenda import entries_by_deadline
from leagues.web.fields import RulesField, code
from leagues.web.player.forms import as_sent
from leagues.web.player.lab.forms import REDRAWS, JobForm, league_field

_LISTED = 200


class GauntletForm(JobForm):
    """The workshop posts `sheet`, `game` and `rules`. `?league=&entry=` plays the sheet as that entry's."""

    source = forms.ChoiceField(label=_("My sheet"), required=False, widget=forms.Select(REDRAWS))
    sheet = forms.CharField(
        label=_("Sheet"),
        strip=False,
        widget=code(9),
    )
    league = league_field()
    stage = forms.ChoiceField(label=_("Opponents"), required=False)
    entry = forms.ChoiceField(
        label=_("Play it as my entry"),
        help_text=_("This tries the coming stage: its rules, and each sheet as it would play there."),
        required=False,
    )
    rules = RulesField(over_a_choice=False)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        super().__init__(actor, query, posted)
        game = self.played.name
        self.fields["sheet"].help_text = self.played.display.rule_book.words().sheet_forms
        self.sources = {
            f"entry {each.pk}": each
            for each in entries_by_deadline(actor).filter(league__game=game)[:_LISTED]
        }
        kept = library(actor).filter(game=game).order_by("-updated_at").values_list("pk", "name")[:_LISTED]
        groups = {
            gettext("My entries"): [(key, f"{e.name} · {e.league.name}") for key, e in self.sources.items()],
            gettext("My library"): [(f"character {pk}", name) for pk, name in kept],
        }
        self.offer("source", [("", gettext("Paste a sheet")), *(each for each in groups.items() if each[1])])
        if posted.get("source"):
            self.fields["sheet"].required = False
            self.fields["sheet"].widget = forms.HiddenInput()

        self.entries = self.offer_entries(query, posted, gettext("No: as one more entrant"))
        source = self.sources.get(posted.get("source", ""))
        self.own = source if source and source.league == self.chosen else None

        self.targets: dict[str, tuple[Stage, int | None]] = {}
        self.offer("stage", [*self._stages(), ("", gettext("The built-in field"))])
        if not posted.get("stage") and posted.get("listed") != self.initial["league"]:
            self.initial["stage"] = next(iter(self.targets), "")
        if self.initial.get("rules") == "{}":
            del self.initial["rules"]

    def _stages(self) -> Iterator[tuple[str, str]]:
        """The locked ones, latest first, each followed by its groups."""
        for stage in reversed([s for s in self.chosen.recent_stages if s.is_locked] if self.chosen else []):
            self.targets[str(stage.pk)] = stage, None
            yield str(stage.pk), stage.title
            for group in range(1, stage.plan.groups + 1) if stage.plan.groups > 1 else ():
                self.targets[f"{stage.pk} {group}"] = stage, group
                yield f"{stage.pk} {group}", f"{stage.title} · {stage.plan.group_title(group)}"

    def _sheet(self) -> str | Json:
        source = self.cleaned_data["source"]
        if entry := self.sources.get(source):
            return as_sent(self.played, present_sheet(self.actor, entry))
        sheet: str | Json = self.cleaned_data["sheet"]
        return get_character(self.actor, int(source.split()[1])).sheet if source else sheet

    def start(self) -> LabJob:
        stage, group = self.targets.get(self.cleaned_data["stage"], (None, None))
        return start_gauntlet(
            actor=self.actor,
            sheet=None if self.own else self._sheet(),
            entry=self.own or self.entries.get(self.cleaned_data["entry"]),
            stage=stage,
            group=group,
            league=self.chosen,
            game=self.played.name,
            rules=self.cleaned_data.get("rules"),
        )
