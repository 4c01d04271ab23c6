import re

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.lab import COUNTER_MATCHES
from engine.remarks import Remark
from leagues.lab.materials import bench_for
from leagues.lab.models import Job
from leagues.lab.services import MOST_BUILDS, MOST_COUNTER_MATCHES, start_counter
from leagues.players.actors import Actor
from leagues.seasons.models import League, Place, Stage
from leagues.seasons.selectors.entries import entries_of
from leagues.seasons.selectors.history import lineup_of
from leagues.seasons.selectors.revealed import get_place, revealed_in
from leagues.web.console.fields import RulesField, code, is_id
from leagues.web.lab.forms import REDRAWS, SearchForm, league_field, matches_field, number_in

_PLACES_LISTED = 48
_RIVALS = 4
_BETWEEN_SHEETS = re.compile(r"^---\s*$", re.MULTILINE)


class CounterForm(SearchForm):
    """`?place=` names an opponent. `?league=&entry=` asks for advice, against the latest stage's leaders."""

    league = league_field()
    stage = forms.ChoiceField(label=_("Stage"), required=False, widget=forms.Select(REDRAWS))
    name = forms.CharField(
        label=_("Find by name"), required=False, max_length=60, widget=forms.SearchInput(REDRAWS)
    )
    places = forms.TypedMultipleChoiceField(label=_("Revealed sheets"), required=False, coerce=int)
    samples = forms.MultipleChoiceField(label=_("Sample characters"), required=False)
    sheets = forms.CharField(
        label=_("Pasted sheets"),
        help_text=_("Put a line of three hyphens (---) between one sheet and the next."),
        required=False,
        widget=code(4),
    )
    entry = forms.ChoiceField(
        label=_("Hold to my entry"),
        help_text=_("It keeps your HP, speed and skills, and tries only the levels that you have unlocked."),
        required=False,
    )
    rules = RulesField(over_a_choice=False)
    count = forms.IntegerField(label=_("Builds to show"), initial=4, min_value=1, max_value=MOST_BUILDS)
    most_matches = matches_field(COUNTER_MATCHES, MOST_COUNTER_MATCHES)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        self.place = get_place(actor, number_in(query, "place")) if query.get("place") else None
        super().__init__(actor, query, posted)
        rules = bench_for(actor, self.chosen, None, self.played.name, None).rules
        names = map(self.played.sheet_name, self.played.display.workshop.samples(rules))
        self.offer("samples", [(name, name) for name in names])
        self.is_off = bool(self.chosen and not self.chosen.counter_search)
        self.has_more = False
        mine = entries_of(self.chosen).filter(owner=actor.player).order_by("pk") if self.chosen else []
        self.entries = {str(each.pk): each for each in mine}
        self.offer(
            "entry", [("", gettext("No: any legal build")), *((k, e.name) for k, e in self.entries.items())]
        )
        stages = [each for each in self.chosen.stages.all() if each.is_locked][::-1] if self.chosen else []
        self.offer("stage", [(each.pk, each.title) for each in stages])
        if not posted:
            self._begin(query.get("entry", ""), stages)
        if self.chosen and stages:
            stage = next((each for each in stages if str(each.pk) == self.initial.get("stage")), stages[0])
            self._list_places(self.chosen, stage)

    def league_in(self, query: QueryDict) -> str:
        return self.place.stage.league.slug if self.place else super().league_in(query)

    def _begin(self, entry: str, stages: list[Stage]) -> None:
        if self.place:
            self.initial.update({"stage": str(self.place.stage_id), "places": [str(self.place.pk)]})
        elif entry in self.entries:
            rivals = _ranked(stages[0]) if stages else []
            leaders = [str(each.pk) for each in rivals[: _RIVALS + 1] if str(each.entry_id) != entry]
            self.initial.update({"entry": entry, "places": leaders[:_RIVALS]})

    def _list_places(self, league: League, stage: Stage) -> None:
        """The stage's first few that fit the name, and whichever are ticked already."""
        found = _ranked(stage, self.initial.get("name", "")[:60].replace("\0", ""))
        self.has_more = len(found) > _PLACES_LISTED
        ticked = revealed_in(league).filter(pk__in=list(filter(is_id, self.initial.get("places", []))))
        found = found[:_PLACES_LISTED]
        listed = [*(each for each in ticked.select_related("stage") if each not in found), *found]
        self.offer(
            "places",
            [(p.pk, p.name if p.stage_id == stage.pk else f"{p.name} · {p.stage.title}") for p in listed],
        )

    def message_of(self, problem: Remark) -> str:
        """Several sheets share one box, so a problem says which it is in."""
        match problem.location:
            case ("sheets", int(index), *_rest):
                message = gettext("Pasted sheet %(number)d: %(problem)s")
                return message % {"number": index + 1, "problem": problem.message}
        return problem.message

    def start(self) -> Job:
        asked = self.cleaned_data
        return start_counter(
            actor=self.actor,
            places=asked["places"],
            samples=asked["samples"],
            sheets=[text for text in _BETWEEN_SHEETS.split(asked["sheets"]) if text.strip()],
            league=self.chosen,
            entry=self.entries.get(asked["entry"]),
            game=self.played.name,
            rules=asked.get("rules"),
            count=asked["count"],
            **self.search(),
        )


def _ranked(stage: Stage, name: str = "") -> list[Place]:
    """One more than is listed, to tell whether there are more."""
    named = lineup_of(stage).filter(name__icontains=name).defer("sheet")
    return list(named.order_by("standing__position", "seed")[: _PLACES_LISTED + 1])
