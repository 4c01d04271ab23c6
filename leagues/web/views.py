from django import forms
from django.contrib.auth import login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from engine.remarks import InputError
from leagues.errors import Conflict
from leagues.matches.selectors import get_match, log_of, matches_of, progress_of, standings_of
from leagues.players.actors import Actor
from leagues.players.services import check_first_admin_key, make_first_admin
from leagues.seasons.selectors.leagues import get_league, notices, visible_leagues

_ROWS = 100


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    leagues = visible_leagues(Actor.of(request)).prefetch_related("stages").order_by("-pk")
    return render(
        request, "web/home.html", {"leagues": Paginator(leagues, _ROWS).get_page(request.GET.get("page"))}
    )


@require_safe
def league(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    stages = [
        {
            "stage": stage,
            "progress": progress_of(stage),
            "standings": standings_of(stage)[:_ROWS],
            "matches": matches_of(stage)[:_ROWS],
        }
        for stage in league.stages.all()
    ]
    context = {"league": league, "notices": notices(league), "stages": stages, "rows": _ROWS}
    return render(request, "web/league.html", context)


@require_safe
def match(request: HttpRequest, match_id: int) -> HttpResponse:
    match = get_match(Actor.of(request), match_id)
    return render(request, "web/match.html", {"match": match, "log": log_of(match)})


class AdminForm(forms.Form):
    username = forms.CharField(label=_("Username"), max_length=150)
    password = forms.CharField(label=_("Password"), max_length=256, strip=False, widget=forms.PasswordInput)


@require_http_methods(["GET", "POST"])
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
