"""A table or bracket for another site's iframe. It is the only page that may be framed."""

from csp.decorators import csp_replace
from django.conf import settings
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt

from engine.text.remarks import InputError
from engine.values import Json
from leagues.errors import Refusal
from leagues.matches.selectors.results import results_of
from leagues.players.actors import STRANGER
from leagues.seasons.selectors.directory import present_stage
from leagues.seasons.selectors.leagues import get_league, get_stage
from leagues.seasons.selectors.tables import standings_of
from leagues.web.caching.replies import cached
from leagues.web.pages import page
from leagues.web.public.diagrams.bracket import Drawing
from leagues.web.public.query import asked_in

MOST_ROWS = 100


@page("GET")
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"], "script-src": ["'none'"], "form-action": ["'none'"]})  # type: ignore[arg-type]
def embed(request: HttpRequest, slug: str) -> HttpResponse:
    asked = request.GET.get("lang")
    with translation.override(asked if asked in dict(settings.LANGUAGES) else translation.get_language()):
        try:
            return _table(request, slug=slug)
        except (Refusal, InputError) as error:
            return _drawn({"refusal": str(error)}, error.status if isinstance(error, Refusal) else 400)
        except OperationalError:  # The usual page for that could not be framed.
            return _drawn({"refusal": _("The database is unavailable. Try again shortly.")}, 503)


@cached
def _table(request: HttpRequest, slug: str) -> HttpResponse:
    return _drawn(_shown(slug, asked_in(request)))


def _drawn(context: Json, status: int = 200) -> HttpResponse:
    """It is drawn without the request, so nothing in it can depend on who is signed in."""
    language = {"Content-Language": translation.get_language()}
    return HttpResponse(render_to_string("web/sharing/embed.html", context), status=status, headers=language)


def _shown(slug: str, asked: Json) -> Json:
    """By default, the latest stage that has results."""
    league = get_league(STRANGER, slug)
    played = [stage for stage in league.recent_stages if stage.last_played]
    stage = get_stage(league, asked["stage"]) if asked["stage"] else (played or [present_stage(league)])[-1]
    context: Json = {"league": league, "stage": stage, "embedded": True}
    if stage.last_played and stage.plan.format.is_knockout:
        drawing = Drawing(stage.plan, results_of(stage))
        return context | {"trees": [drawing.tree(top) for top in drawing.layout.tops()]}
    return context | {
        "rows": standings_of(stage, group=asked["group"])[:MOST_ROWS] if stage.last_played else ()
    }
