"""Each tool's form. Only a POST with `confirm` starts a job; any other fills the form in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from leagues.errors import Forbidden
from leagues.lab.selectors import quota_of
from leagues.web.lab.balance_form import BalanceForm
from leagues.web.lab.counter_form import CounterForm
from leagues.web.lab.forms import JobForm
from leagues.web.lab.gauntlet_form import GauntletForm
from leagues.web.mine.lookups import player_of
from leagues.web.pages import dry_until_confirmed, page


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
