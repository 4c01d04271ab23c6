import re
from itertools import product

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.test import Client
from django.urls import get_resolver

from api.routes import template
from tests.api.world import World, undone
from tests.cast import Season, encoding_of, ladder

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def test_an_entrys_matches_page_on_past_32_bits(organiser):
    for number in range(3):
        Season(organiser, slug=f"earlier-{number}", stages=8)
    season = Season(organiser).play(*ladder("ABCDEF"))
    matches = organiser.all(f"{season.path}stages/1/matches/?limit=2&entry={season.lineup()['C']['entry']}")
    assert len(matches) == 5
    assert matches[0]["id"] > 2**31


def test_a_number_too_large_for_the_database_is_not_found_on_any_route(db, monkeypatch):
    world, wrong = World(monkeypatch), []
    browsers = {role: Client(raise_request_exception=False) for role in ("owner", "organiser", "admin")}
    for role, browser in browsers.items():
        browser.force_login(world.people[role].player)
    for view, pattern, *_rest in extract_views_from_urlpatterns(get_resolver().url_patterns):
        route = template(pattern)
        methods = [each for each in METHODS if hasattr(getattr(view, "cls", None), each.lower())]
        role = "owner" if "/my/" in route else "organiser" if "/console/" in route else world.role_for(route)
        for name, method in product(
            re.findall(r"<int:(\w+)>", pattern), methods or getattr(view, "limits", ())
        ):
            path = world.path(method, route.replace(f"{{{name}}}", "9" * 20))
            with undone():
                if methods:
                    body = world.body(method, route)
                    reply = getattr(world.people[role].client, method.lower())(
                        path, body, **encoding_of(body)
                    )
                else:
                    reply = getattr(browsers[role], method.lower())(path)
            if reply.status_code != 404:
                wrong.append((method, path, reply.status_code))
    assert wrong == []
