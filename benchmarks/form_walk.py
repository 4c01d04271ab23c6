"""The forms of the console, moderation and the admin, for `benchmarks.route_walk` to send."""

from collections.abc import Iterator
from typing import Any

from bs4 import BeautifulSoup

from benchmarks.large_site import VETERAN
from benchmarks.seed import field
from engine.duel import write_sheet, write_text

_ANYTHING = {"reason": "To be timed.", "player": VETERAN, "role": "auditor", "confirm": "on"}
"""A form passes over the fields that it does not have."""
_ACTIONS = {"seasons/league": ["make_private", "make_public"], "seasons/stage": ["lock", "retry"]}


def forms() -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each one's path, what tells it from others sent there, and what is typed into it.

    The routes come from the URL table, so a new one is sent as it is added.
    """
    from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
    from django.urls import NoReverseMatch, get_resolver, reverse

    from leagues.seasons.models import League

    routes = {
        name: simplify_regex(pattern)
        for view, pattern, _namespace, name in extract_views_from_urlpatterns(get_resolver().url_patterns)
        if "POST" in getattr(view, "limits", ()) and ("/console/" in pattern or "moderation/" in pattern)
    }
    for league in League.objects.exclude(slug="empty").order_by("pk"):
        guest, typed = league.entries.filter(owner=None).earliest("pk"), _typed_in(league)
        for stage in (league.recent_stages[0], league.recent_stages[-1]):
            known = {"slug": league.slug, "number": stage.number, "entry_id": guest.pk, "username": VETERAN}
            for name, route in routes.items():
                try:
                    path = reverse(name, kwargs={k: v for k, v in known.items() if f":{k}>" in route})
                except NoReverseMatch:  # It is about one small row, of a kind that this site has none of.
                    continue
                for fields in typed.get(name, [{}]):
                    yield path, next(iter(fields), ""), _ANYTHING | fields
    for model, actions in _ACTIONS.items():
        for action in actions:
            fields = {"action": action, "select_across": "1", "_selected_action": "1"}
            yield f"/admin/{model}/", action, fields


def _typed_in(league: Any) -> dict[str, list[dict[str, Any]]]:
    """By a route's name, whatever gives it the most work."""
    from leagues.matches.services.ruling import _basis as basis_of

    name, [sheet] = league.entries.earliest("pk").name, field(1)
    text = write_text(sheet).replace(write_sheet(sheet)["name"], "Latecomer")
    ruling = {"entry": name, "penalty": "forfeit", "replay_later": "on", "previewed": basis_of(league)}
    return {
        "league-settings": [{"rules": "banned: [smash]"}, {"visibility": "private"}],
        "copy-league": [{"slug": "next", "invite_players": "on"}],
        "edit-stage": [{"budget": 12}, {"deadline": "2099-01-01T19:00"}],
        "new-ruling": [ruling],
        "apply-ruling": [ruling],
        "add-guest": [{"guest": "late", "sheet": text}],
        "check-guest": [{"guest": "late", "sheet": text}],
        "guest-sheet": [{"sheet": text}],
        "check-guest-sheet": [{"sheet": text}],
        "rename-guest": [{"guest": "renamed"}],
        "claim-links": [{"action": "make"}],
        "masks": [{"text": name}],
        "moderate-league": [{"act": "take_down"}],
        "moderate-player": [{"hide": "on", "act": "suspend"}, {"act": "suspend"}],
    }


def as_drawn(page: str) -> dict[str, list[str]]:
    """What the page's largest form holds before anything is typed."""
    from tests.leagues.web.organiser.conftest import _values

    drawn = BeautifulSoup(page, "html.parser").select("main form[method=post]")
    return max(map(_values, drawn), key=len, default={})
