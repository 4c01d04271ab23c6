"""Applying an organiser's settings to a row, in the form that the trail records."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Model

from engine.game import Json


def settings_of(row: Model, names: Iterable[str]) -> Json:
    return {name: getattr(row, name) for name in names}


def apply(row: Model, settings: Mapping[str, Any], allowed: Iterable[str]) -> dict[str, Json]:
    """Set the attributes, without saving; returns the old and new value of each that changed."""
    if unknown := set(settings) - set(allowed):
        raise TypeError(f"Not settings of a {type(row).__name__}: {sorted(unknown)}")
    changed = {}
    for name, new in settings.items():
        if (old := getattr(row, name)) != new:
            changed[name] = {"old": old, "new": new}
            setattr(row, name, new)
    return changed
