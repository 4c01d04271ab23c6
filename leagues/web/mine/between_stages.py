"""Between stages: the game's report, and its choices. Even a preview is a POST, as sheets are secret."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engine.values import Levels
from leagues.matches.selectors.outlook import outlook_of
from leagues.web.mine.forms import SheetForm, as_text
from leagues.web.mine.lookups import kept_entry, player_of
from leagues.web.mine.submitting import take_sheet
from leagues.web.pages import page
from leagues.web.templatetags.site import game_template


@page("GET", "POST", get="practice", post="practice")
def level_up(request: HttpRequest, slug: str, entry_id: int) -> HttpResponse:
    actor = player_of(request)
    entry = kept_entry(actor, slug, entry_id)
    league, ahead = entry.league, outlook_of(actor, entry)
    if ahead.sheet is None:
        return redirect("my-entry", slug, entry_id)
    game, rules = ahead.stage.game, ahead.stage.rules_in_force()
    is_automatic = league.growth.levels == Levels.AUTOMATIC
    context = {
        "league": league,
        "entry": entry,
        "outlook": ahead,
        "rules": rules,
        "before": ahead.last_played if is_automatic and ahead.last_played else ahead.sheet,
        "after": game.display.coach.choose(ahead.sheet, request.POST),
        "choosing": league.growth.levels == Levels.CHOSEN and not ahead.is_over,
    }
    if request.method != "POST":
        options = game.display.coach.options(ahead.sheet, rules, ahead.usage)
        return render(request, "web/mine/between_stages.html", context | {"options": options})
    if "HX-Request" in request.headers:
        return render(request, game_template(league.game, "before_and_after"), context)
    if "confirm" in request.POST:  # Sealing spends another limit, so it has its own page.
        return redirect("level-up", slug, entry_id)
    form = SheetForm({"sheet": as_text(game.write_sheet(context["after"]))})
    return take_sheet(request, actor, league, entry, form)
