import re

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.lab_tools import MAX_OPPONENTS
from engine.text.remarks import Remark
from leagues.lab.coming import rivals_in
from leagues.lab.materials import bench_for
from leagues.lab.models import LabJob
from leagues.lab.services import MOST_BUILDS, MOST_COUNTER_MATCHES, start_counter
from leagues.players.actors import Actor
from leagues.seasons.models import League, Place, Stage, bulk_of
from leagues.seasons.selectors.lineups import get_place, lineup_of, revealed_in
from leagues.web.fields import RulesField, code, is_id
from leagues.web.player.lab.forms import REDRAWS, SearchForm, league_field, matches_field, number_in

_PLACES_LISTED = MAX_OPPONENTS
_BETWEEN_SHEETS = re.compile(r"^---\s*$", re.MULTILINE)


class CounterForm(SearchForm):
    """`?place=` names an opponent. `?league=&entry=` asks for advice, against the latest stage's lineup."""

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
        help_text=_("It keeps your name, HP, speed and skills, and tries only levels at which you can play."),
        required=False,
    )
    rules = RulesField(over_a_choice=False)
    count = forms.IntegerField(label=_("Builds to show"), initial=4, min_value=1, max_value=MOST_BUILDS)
    most_matches = matches_field(None, MOST_COUNTER_MATCHES)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        self.place = get_place(actor, number_in(query, "place")) if query.get("place") else None
        super().__init__(actor, query, posted)
        self.bench = bench_for(actor, self.chosen, None, self.played.name, None)
        names = map(self.played.sheet_name, self.played.display.workshop.samples(self.bench.rules))
        self.offer("samples", [(name, name) for name in names])
        self.is_off = bool(self.chosen and not self.chosen.counter_search)
        self.has_more = False
        self.entries = self.offer_entries(query, posted, gettext("No: any legal build"))
        stages = [each for each in self.chosen.recent_stages if each.is_locked][::-1] if self.chosen else []
        self.offer("stage", [(each.pk, each.title) for each in stages])
        if self.place and not posted:
            self.initial.update({"stage": str(self.place.stage_id), "places": [str(self.place.pk)]})
        if self.chosen and stages:
            stage = next((each for each in stages if str(each.pk) == self.initial.get("stage")), stages[0])
            if posted.get("tick") == "all" or (self.initial["entry"] and not posted and not self.place):
                self.initial["places"] = self._rivals(stage)
            elif posted.get("tick") == "none":
                self.initial["places"] = []
            self._list_places(self.chosen, stage)

    def league_in(self, query: QueryDict) -> str:
        return self.place.stage.league.slug if self.place else super().league_in(query)

    def _rivals(self, stage: Stage) -> list[str]:
        """The stage's whole lineup, or as many of its leaders as a search takes."""
        entry = self.entries.get(self.initial["entry"])
        rivals = rivals_in(self.bench.stage or stage, _ranked(stage), self.actor, entry)
        return [str(place.pk) for place in rivals[:MAX_OPPONENTS]]

    def _list_places(self, league: League, stage: Stage) -> None:
        """The stage's first few that fit the name, and whichever are ticked already."""
        named = _ranked(stage).filter(name__icontains=self.initial.get("name", "")[:60].replace("\0", ""))
        found = list(named[: _PLACES_LISTED + 1])
        self.has_more = len(found) > _PLACES_LISTED
        ticked = revealed_in(league).filter(pk__in=list(filter(is_id, self.initial.get("places", []))))
        found = found[:_PLACES_LISTED]
        listed = [
            *(
                each
                for each in ticked.select_related("stage").defer(*bulk_of("stage__")).defer("sheet")
                if each not in found
            ),
            *found,
        ]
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

    def start(self) -> LabJob:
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


def _ranked(stage: Stage) -> QuerySet[Place]:
    return lineup_of(stage).defer("sheet").order_by("standing__position", "seed")
