"""The names that programs rely on outside the API: the library, the command, the pages and the settings."""

import importlib
import inspect
import re
from enum import Enum

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver
from typer.main import get_command

from flipflop.cli import build_app
from tests.processes.harness import ROOT

LIBRARY = ("engine.duel", "engine.mech", "engine.standings")


def public_names():
    """For each: what it `has`, the arguments that it takes `in_order`, and those that it `needs`."""
    names = {"pages": _named(_pages()), "settings": _named(_settings())}
    for module in map(importlib.import_module, LIBRARY):
        names |= {f"{module.__name__}.{name}": _of_python(getattr(module, name)) for name in module.__all__}
    return names | dict(_commands("flipflop", get_command(build_app())))


def losses(old, new):
    found = [f"{name} is gone" for name in old if name not in new]
    for name in old.keys() & new.keys():
        was, now = old[name], new[name]
        found += [f"{name} has lost {each}" for each in was["has"] if each not in now["has"]]
        found += [f"{name} now needs {each}" for each in now["needs"] if each not in was["needs"]]
        if now["in_order"][: len(was["in_order"])] != was["in_order"]:
            found.append(f"{name} no longer starts with {', '.join(was['in_order'])}")
    return sorted(found)


def _named(has=(), in_order=(), needs=()):
    return {"has": sorted(set(has)), "in_order": list(in_order), "needs": sorted(needs)}


def _of_python(thing):
    has = []
    if inspect.isclass(thing):
        ours = [each for each in thing.__mro__ if each.__module__.startswith("engine.")]
        members = [name for each in ours for name in (*vars(each), *inspect.get_annotations(each))]
        has = [f".{name}" for name in members if not name.startswith("_")]
    if not callable(thing) or (inspect.isclass(thing) and issubclass(thing, Enum | Exception | dict)):
        return _named(has)
    taken = inspect.signature(thing).parameters.values()
    taken = [each for each in taken if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return _named(
        has + [f"{each.name}=" for each in taken],
        [each.name for each in taken if each.kind is not each.KEYWORD_ONLY],
        [each.name for each in taken if each.default is each.empty],
    )


def _commands(name, command):
    options = [each for each in command.params if each.param_type_name == "option"]
    arguments = [each for each in command.params if each not in options]
    # A script gives arguments by place, so their names are free to change.
    places = {each.name: f"argument {place}" for place, each in enumerate(arguments, start=1)}
    flags = [flag for each in options for flag in each.opts + each.secondary_opts]
    needs = [places.get(each.name, each.opts[0]) for each in command.params if each.required]
    yield name, _named(flags, places.values(), needs)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(f"{name} {word}", inner)


def _pages():
    """Those that people can bookmark."""
    for view, pattern, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns):
        path = re.sub(r"<[^>]+>", "*", simplify_regex(pattern))
        if "GET" in getattr(view, "limits", ["GET"]) and not path.startswith(("/api/", "/admin/")):
            yield path


def _settings():
    page = (ROOT / "docs" / "operating.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `([A-Z_]+)`", page, re.MULTILINE)
