"""Asks for every route of a `benchmarks.large_site` in this process, and prints a line of JSON for each.

python -m benchmarks.route_walk [PATTERN]    # only the requests whose names match
"""

import json
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.form_walk import as_drawn, forms
from benchmarks.large_site import FOUNDER, PASSWORD, VETERAN
from benchmarks.roster import as_csv
from benchmarks.seed import field
from engine.duel import write_text
from flipflop import boot, memory

Request = tuple[str, str, str, Any]
"""Who sends it, its method, its path and its body."""

_QUERIES = {
    "/matches/": ["?outcome=draw", "?group=2"],
    "/audit/": ["?action=ruling.made"],
    "/rulings/new/": ["?kind=overrule", "?kind=break_tie"],
}


def reads() -> Iterator[Request]:
    """Every GET, for each league's first and last stages, and its first entry. Also each list's last page."""
    from django.apps import apps
    from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
    from django.urls import get_resolver

    from leagues.seasons.models import League

    leagues = [
        {"slug": league.slug, "number": stage.number, "username": VETERAN, "entry_id": entry.pk}
        for league in League.objects.order_by("pk")
        for entry in league.entries.order_by("pk")[:1]
        for stage in (league.recent_stages[0], league.recent_stages[-1])
    ]
    for view, pattern, *_rest in extract_views_from_urlpatterns(get_resolver().url_patterns):
        template = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", simplify_regex(pattern))
        is_api, names = template.startswith("/api/"), set(re.findall(r"{(\w+)}", template))
        if not (hasattr(view.cls, "get") if is_api else "GET" in getattr(view, "limits", ["GET"])):
            continue
        choices: list[dict[str, Any]] = leagues
        if model := re.match(r"/admin/(\w+)/(\w+)/{object_id}", template):
            newest = apps.get_model(*model.groups()).objects.order_by("-pk")[:1]
            choices = [{"object_id": row.pk} for row in newest]
        is_own = re.match("(/api/v1/me|/my)/", template)
        for path in dict.fromkeys(template.format(**each) for each in choices if names <= each.keys()):
            queries = next((q for end, q in _QUERIES.items() if path.endswith(end)), [])
            for who in (FOUNDER, VETERAN) if is_own else (FOUNDER,):
                yield from ((who, "get", path + query, None) for query in ["", *queries])


def changes() -> Iterator[Request]:
    """Those whose work grows with a league."""
    from leagues.seasons.models import League

    why, size = {"reason": "To be timed."}, League.objects.get(slug="open").entries.count()
    rows = [(f"guest {number}", write_text(sheet)) for number, sheet in enumerate(field(size))]
    roster = as_csv([("player", "sheet"), *rows])
    yield from ((FOUNDER, "post", f"/api/v1/leagues/{slug}/roster/", roster) for slug in ("empty", "open"))
    for league in League.objects.exclude(slug="empty").order_by("pk"):
        api, own = f"/api/v1/leagues/{league.slug}/", league.entries.get(owner__username=VETERAN)
        yield FOUNDER, "post", f"{api}claim-links/", {}
        yield FOUNDER, "post", f"{api}copy/", {"slug": "next"}
        yield FOUNDER, "post", f"{api}masks/", {"text": own.name, **why}
        yield FOUNDER, "post", f"{api}bars/", {"username": VETERAN, **why}
        yield FOUNDER, "post", f"{api}stages/", {"take": 2}
        yield FOUNDER, "post", f"/api/v1/moderation/leagues/{league.slug}/take-down/", why
        if coming := league.next_to_lock:
            sheet = own.submissions.earliest("pk").text
            yield VETERAN, "put", f"{api}entries/{own.pk}/sheet/", {"sheet": sheet}
            yield VETERAN, "delete", f"{api}entries/{own.pk}/", {}
            yield FOUNDER, "patch", api, {"rules": {"banned": ["smash"]}}
            yield FOUNDER, "post", f"{api}stages/{coming.number}/lock/", {"matchday": coming.matchday}
            yield FOUNDER, "post", f"{api}cancel/", why
        if (last := league.last_to_lock) is None:
            yield FOUNDER, "delete", api, {}
            continue
        stage = league.recent_stages[-3] if league.is_a_hill else league.recent_stages[0]
        leader = stage.standings.earliest("position").place.name
        ruling = {"kind": "disqualify", "entry": leader, "penalty": "forfeit", "replay_later": True, **why}
        yield FOUNDER, "post", f"{api}stages/{stage.number}/rulings/?dry_run=1", ruling
        yield FOUNDER, "post", f"{api}stages/{stage.number}/rulings/", ruling
        yield FOUNDER, "post", f"{api}stages/{stage.number}/reverifications/", {}
        yield FOUNDER, "post", f"{api}stages/{last.number}/void/", why
        if league.game == "duel":
            asked = {"league": league.slug, "stage": stage.number}
            yield VETERAN, "post", "/api/v1/me/lab/gauntlet/", {**asked, "sheet": rows[0][1]}
            yield VETERAN, "post", "/api/v1/me/lab/counter/", {"league": league.slug, "lineup": stage.number}
    yield FOUNDER, "post", f"/api/v1/moderation/players/{VETERAN}/suspend/", {"hide": True, **why}
    yield VETERAN, "post", "/api/v1/me/delete/", {"password": PASSWORD}


def timed(send: Callable[[], Any], *, undo: bool) -> dict[str, Any]:
    """Its CPU time, the rise in memory, and the lane that it would have waited in."""
    from django.db import connection, transaction

    from leagues.long_requests import Lane, turns

    lanes: list[Lane] = []

    def take_turn(lane: Lane) -> None:
        if len(connection.atomic_blocks) == undo:  # In a transaction of its own, the server would not wait.
            lanes.append(lane)

    turns.set(take_turn)
    with transaction.atomic() if undo else nullcontext():
        before, start = forget_peak(), time.process_time()
        response = send()
        size = sum(map(len, response))
        seconds = time.process_time() - start
        if undo:
            transaction.set_rollback(True)
    lane = lanes[-1].name.lower() if lanes else ""
    costs = {"seconds": round(seconds, 4), "megabytes": round(peak() - before)}
    return {"status": response.status_code, "bytes": size, "lane": lane, **costs}


def peak(process: str = "self") -> float:
    """The most megabytes that a process has held."""
    return int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def forget_peak(process: str = "self") -> float:
    Path(f"/proc/{process}/clear_refs").write_text("5")
    return peak(process)


def senders(pattern: str) -> Iterator[tuple[str, Callable[[], Any]]]:
    from django.conf import settings
    from django.test import Client

    from leagues.players.models import Player

    settings.RATE_LIMITS = dict.fromkeys(settings.RATE_LIMITS)
    clients = {
        name: Client(SERVER_NAME="127.0.0.1", raise_request_exception=False) for name in (FOUNDER, VETERAN)
    }
    for name, client in clients.items():
        client.force_login(Player.objects.get(username=name))
        client.get("/rules/")  # So that no route pays for loading the views.
    memory.settle()
    for who, method, path, body in [*reads(), *changes()]:
        kind = "text/csv" if isinstance(body, bytes) else "application/json"
        options = {} if body is None else {"data": body, "content_type": kind}
        if re.search(pattern, name := f"{method.upper()} {path} as {who}"):
            yield name, partial(getattr(clients[who], method), path, **options)
    client, sent = (
        clients[FOUNDER],
        {f"POST {path} {which}".strip(): (path, typed) for path, which, typed in forms()},
    )
    for name, (path, typed) in sent.items():
        if re.search(pattern, name := f"{name} as {FOUNDER}"):
            yield name, partial(client.post, path, as_drawn(client.get(path).text) | typed)


if __name__ == "__main__":
    boot.start()
    for request, sender in senders("".join(sys.argv[1:])):
        costs = timed(sender, undo=not request.startswith("GET"))
        # Else the next request would fit into what this one has freed, and seem to need nothing.
        with memory.made_room() if costs["megabytes"] > 5 else nullcontext():
            print(json.dumps({"request": request, **costs}), flush=True)
