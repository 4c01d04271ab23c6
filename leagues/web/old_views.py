from django import forms
from django.contrib.auth import login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from engine.remarks import InputError
from engine.stages.explaining import placed_by
from leagues.accounts import resets
from leagues.errors import Conflict
from leagues.matches.selectors.explanations import explanation_of, get_standing
from leagues.matches.selectors.matches import get_match, log_of
from leagues.matches.selectors.progress import progress_of
from leagues.matches.selectors.rulings import rulings_of
from leagues.matches.selectors.searching import matches_in
from leagues.players.actors import Actor
from leagues.players.services import check_first_admin_key, make_first_admin
from leagues.seasons.selectors.leagues import get_league, get_stage, visible_leagues
from leagues.seasons.selectors.notices import notices
from leagues.seasons.selectors.tables import overall_standings_of, standings_of
from leagues.web.pages import page

_ROWS = 100


@page("GET")
def home(request: HttpRequest, **_ids: object) -> HttpResponse:
    leagues = visible_leagues(Actor.of(request)).prefetch_related("stages").order_by("-pk")
    return render(
        request, "web/home.html", {"leagues": Paginator(leagues, _ROWS).get_page(request.GET.get("page"))}
    )


@page("GET")
def league(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    stages = [
        {
            "stage": stage,
            "progress": progress_of(stage),
            "standings": [(row, placed_by(row.stage_row)) for row in standings_of(stage)[:_ROWS]],
            "rulings": rulings_of(stage),
            "matches": matches_in([stage])[:_ROWS],
        }
        for stage in league.stages.all()
    ]
    context = {"league": league, "notices": notices(league), "stages": stages, "rows": _ROWS}
    if len(stages) > 1:
        context["overall"] = overall_standings_of(league)[:_ROWS]
    return render(request, "web/league.html", context)


@page("GET")
def standing(request: HttpRequest, slug: str, number: int, entry_id: int) -> HttpResponse:
    standing = get_standing(get_stage(get_league(Actor.of(request), slug), number), entry_id)
    return render(request, "web/standing.html", {"standing": standing, "steps": explanation_of(standing)})


@page("GET", get="replay")
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_match(Actor.of(request), match_id)
    return render(request, "web/match.html", {"match": match, "log": log_of(match)})


class AdminForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    password = forms.CharField(label=_("Password"), max_length=256, strip=False, widget=forms.PasswordInput)


@page("GET", "POST", post="sign_up")
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    check_first_admin_key(key)
    form = AdminForm(request.POST or None)
    if form.is_valid():
        try:
            login(request, make_first_admin(key=key, **form.cleaned_data))
            return redirect("admin:index")
        except (InputError, Conflict) as error:
            for problem in error.problems:
                form.add_error(str(problem.location[0]), problem.message)
    return render(request, "web/first_admin.html", {"form": form})


class ResetForm(forms.Form):
    new_password = forms.CharField(
        label=_("New password"),
        max_length=256,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password", "autofocus": True}),
    )


@page("GET", "POST", post="password_reset")
def reset_password(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link uses nothing up, since mail scanners open links too."""
    reset, form, done = resets.check_reset_key(key), ResetForm(request.POST or None), False
    if form.is_valid():
        try:
            resets.reset_password(key=key, **form.cleaned_data)
            done = True
        except InputError as error:
            for problem in error.problems:
                form.add_error("new_password", problem.message)
    return render(request, "web/reset_password.html", {"reset": reset, "form": form, "done": done})
