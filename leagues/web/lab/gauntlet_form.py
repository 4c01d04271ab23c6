from collections.abc import Iterator

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.game import Json
from leagues.characters.selectors import get_character, library
from leagues.lab.models import Job
from leagues.lab.services import start_gauntlet
from leagues.matches.selectors.outlook import outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.agenda import entries_by_deadline
from leagues.seasons.selectors.entries import current_submission
from leagues.web.console.fields import RulesField, code
from leagues.web.lab.forms import REDRAWS, JobForm, league_field

_LISTED = 200


class GauntletForm(JobForm):
    """The workshop posts `sheet`, `game` and `rules`."""

    source = forms.ChoiceField(label=_("My sheet"), required=False, widget=forms.Select(REDRAWS))
    sheet = forms.CharField(
        label=_("Sheet"),
        help_text=_("YAML, JSON or the original's notation."),
        strip=False,
        widget=code(9),
    )
    league = league_field()
    stage = forms.ChoiceField(label=_("Opponents"), required=False)
    rules = RulesField(over_a_choice=False)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        super().__init__(actor, query, posted)
        game = self.played.name
        self.entries = {
            f"entry {each.pk}": each
            for each in entries_by_deadline(actor).filter(league__game=game)[:_LISTED]
        }
        kept = library(actor).filter(game=game).order_by("-updated_at").values_list("pk", "name")[:_LISTED]
        groups = {
            gettext("My entries"): [(key, f"{e.name} · {e.league.name}") for key, e in self.entries.items()],
            gettext("My library"): [(f"character {pk}", name) for pk, name in kept],
        }
        self.offer("source", [("", gettext("Paste a sheet")), *(each for each in groups.items() if each[1])])
        if posted.get("source"):
            self.fields["sheet"].required = False
            self.fields["sheet"].widget = forms.HiddenInput()

        self.targets: dict[str, tuple[Stage, int | None]] = {}
        self.offer("stage", [*self._stages(), ("", gettext("The built-in field"))])
        if not posted.get("stage") and posted.get("listed") != self.initial["league"]:
            self.initial["stage"] = next(iter(self.targets), "")
        if self.initial.get("rules") == "{}":
            del self.initial["rules"]

    def _stages(self) -> Iterator[tuple[str, str]]:
        """The locked ones, latest first, each followed by its groups."""
        for stage in reversed([s for s in self.chosen.stages.all() if s.is_locked] if self.chosen else []):
            self.targets[str(stage.pk)] = stage, None
            yield str(stage.pk), stage.title
            for group in range(1, stage.plan.groups + 1) if stage.plan.groups > 1 else ():
                self.targets[f"{stage.pk} {group}"] = stage, group
                title = gettext("Group %(group)s") % {"group": group}
                yield f"{stage.pk} {group}", f"{stage.title} · {title}"

    def _sheet(self) -> str | Json:
        source = self.cleaned_data["source"]
        if entry := self.entries.get(source):
            ahead = outlook_of(self.actor, entry).sheet  # With any automatic levels.
            sent: Json = current_submission(self.actor, entry).sheet
            return sent if ahead is None else self.played.write_sheet(ahead)
        sheet: str | Json = self.cleaned_data["sheet"]
        return get_character(self.actor, int(source.split()[1])).sheet if source else sheet

    def start(self) -> Job:
        stage, group = self.targets.get(self.cleaned_data["stage"], (None, None))
        return start_gauntlet(
            actor=self.actor,
            sheet=self._sheet(),
            stage=stage,
            group=group,
            league=self.chosen,
            game=self.played.name,
            rules=self.cleaned_data.get("rules"),
        )
