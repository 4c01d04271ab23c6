"""House rules that have a name. A league stores their numbers, so a change to a preset alters no league."""

from collections.abc import Mapping
from typing import Any

from engine.fields import Problems, show
from engine.i18n import gettext as _
from engine.spelling import keyword

Presets = Mapping[str, dict[str, Any]]


def read_preset(name: object, presets: Presets, problems: Problems) -> dict[str, Any]:
    """Its house rules; none if it was left out or is not known."""
    if isinstance(name, str) and (key := keyword(name, presets)):
        return presets[key]
    if name is not None:
        message = _("There is no preset called %(name)s. %(advice)s")
        advice = problems.advice(name, presets)
        problems.add("unknown_preset", ("preset",), message, name=show(name), advice=advice)
    return {}
