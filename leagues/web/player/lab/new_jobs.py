"""Each tool's form. Only a POST with `confirm` starts a job; any other draws the form again."""

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.house_rules import laid_over, tidy_house_rules
from engine.lab_tools import BALANCE_MATCHES
from engine.text.remarks import located
from engine.values import Json
from leagues.errors import Forbidden
from leagues.lab.materials import bench_for
from leagues.lab.models import LabJob
from leagues.lab.selectors import quota_of
from leagues.lab.services import MOST_BALANCE_MATCHES, start_balance
from leagues.players.actors import Actor
from leagues.seasons.selectors.leagues import get_league
from leagues.web.fields import RulesField
from leagues.web.pages import dry_until_confirmed, page
from leagues.web.player.lab.counter_form import CounterForm
from leagues.web.player.lab.forms import JobForm, SearchForm, matches_field
from leagues.web.player.lab.gauntlet_form import GauntletForm
from leagues.web.player.lookups import player_of


class BalanceForm(SearchForm):
    """A rule set starts from `preset KEY` or `league SLUG`. `?league=` chooses the first."""

    from_a = forms.ChoiceField(label=_("Start from"))
    rules_a = RulesField(over_a_choice=True)
    from_b = forms.ChoiceField(label=_("Start from"), required=False)
    rules_b = RulesField(over_a_choice=True)
    most_matches = matches_field(BALANCE_MATCHES, MOST_BALANCE_MATCHES)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        super().__init__(actor, query, posted)
        self.presets = {f"preset {each.key}": each for each in self.played.display.rule_book.presets()}
        groups = {
            gettext("Presets"): [(key, each.title) for key, each in self.presets.items()],
            gettext("Leagues"): [(f"league {each.slug}", each.name) for each in self.leagues()],
        }
        choices = [each for each in groups.items() if each[1]]
        self.offer("from_a", choices)
        self.offer("from_b", [("", gettext("Nothing to compare")), *choices])
        if self.chosen:
            self.initial.setdefault("from_a", f"league {self.chosen.slug}")

    def _rule_set(self, source: str, field: str) -> Json:
        game, typed = self.played, self.cleaned_data[field]
        if source in self.presets:
            rules = game.read_rules(self.presets[source].house_rules)
        else:
            league = get_league(self.actor, source.removeprefix("league "))
            rules = bench_for(self.actor, league, None, game.name, None).rules
        under = tidy_house_rules(game, game.write_rules(rules))
        with located(field):
            game.read_rules(typed)
            return {"rules": game.write_rules(game.read_rules(laid_over(under, typed)))}

    def start(self) -> LabJob:
        asked = self.cleaned_data
        rule_sets = [self._rule_set(asked["from_a"], "rules_a")]
        if asked["from_b"] or asked["rules_b"]:  # Numbers typed with no second choice vary the first.
            rule_sets.append(self._rule_set(asked["from_b"] or asked["from_a"], "rules_b"))
        return start_balance(actor=self.actor, rule_sets=rule_sets, game=self.played.name, **self.search())


@page("GET")
def front(request: HttpRequest) -> HttpResponse:
    return render(request, "web/lab/front.html")


@page("GET", "POST")
@dry_until_confirmed
def gauntlet(request: HttpRequest) -> HttpResponse:
    return _ask(request, GauntletForm, "gauntlet")


@page("GET", "POST")
@dry_until_confirmed
def counter(request: HttpRequest) -> HttpResponse:
    return _ask(request, CounterForm, "counter")


@page("GET", "POST")
@dry_until_confirmed
def balance(request: HttpRequest) -> HttpResponse:
    return _ask(request, BalanceForm, "balance")


def _ask(request: HttpRequest, kind: type[JobForm], template: str) -> HttpResponse:
    actor = player_of(request)
    form = kind(actor, request.GET, request.POST)
    if form.is_valid():
        with form.showing_problems():
            try:
                return redirect("lab-job", form.start().pk)
            except Forbidden as refusal:  # The entry's sheet is sealed from its keeper, who can try another.
                form.add_error(None, str(refusal))
    return render(request, f"web/lab/{template}.html", {"form": form, "quota": quota_of(actor)})
