"""Asking for every route in the URL table, with every id. A new one is covered the day that it is added."""

import itertools
import json
import re

from django.apps import apps
from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.db import transaction
from django.urls import get_resolver

from tests.cast import sheet, workers_running

METHODS = ("get", "post", "put", "patch", "delete", "options")


def ids_of(label):
    return list(apps.get_model(label).objects.values_list("pk", flat=True))


def paths(*, only_cached=False, **named):
    values = {
        "slug": ["cup"],
        "number": [1, 2],
        "username": ["owner"],
        "key": ["guess"],
        "entry_id": ids_of("seasons.Entry"),
        "character_id": ids_of("characters.Character"),
        "invitation_id": [1],
        "webhook_id": ids_of("webhooks.Webhook"),
        "reverification_id": ids_of("proof.Reverification"),
        "job_id": ids_of("lab.LabJob"),
        "ruling_job_id": ids_of("matches.RulingJob"),
        "token_id": ids_of("players.Token"),
        "match_id": ids_of("matches.Match"),
        "offer_id": ids_of("seasons.Offer"),
        "report_id": ids_of("moderation.Report"),
        "action_id": ids_of("moderation.Action"),
        "provider_id": ["oidc"],
        "app_label": ["seasons", "characters"],
        "content_type_id": [1],
        "object_id": [1],
        "url": ["seasons/submission/", "characters/character/", "players/token/", "seasons/absence/"],
        **named,
    }
    for view, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        if only_cached and not (hasattr(view, "is_cached") or pattern.endswith("/embed/")):
            continue
        template = simplify_regex(pattern)
        model = re.match(r"/admin/(\w+)/(\w+)/<", template)
        here = values | ({"object_id": ids_of(".".join(model.groups()))} if model else {})
        names = re.findall(r"<(?:\w+:)?(\w+)>", template)
        if "/api/" in template:
            methods = [m for m in METHODS if hasattr(view.cls, m)]
        else:
            methods = [m.lower() for m in getattr(view, "limits", ["GET"])]
        for chosen in itertools.product(*(here[name] for name in names)):
            yield re.sub(r"<[^>]+>", "{}", template).format(*chosen), methods


def ask(person, method, path):
    send = getattr(person.client, method)
    if method == "get":
        return send(path)
    if path.startswith("/api/"):
        return send(path, {"sheet": sheet("Probe")})
    return send(path, {"sheet": json.dumps(sheet("Probe"))}, format="multipart")


def everything_shown_to(person, only=METHODS, **named):
    if person.player:
        person.client.force_login(person.player)
    for path, methods in paths(**named):
        if "sign-out" in path or "logout" in path:
            continue
        for method in (each for each in methods if each in only):
            with transaction.atomic():
                with workers_running():
                    response = ask(person, method, path)
                # Locking reveals sheets, as it should; so each request is undone before the next.
                transaction.set_rollback(True)
            yield f"{method} {path}", f"{response.headers} {response.getvalue().decode(errors='replace')}"
