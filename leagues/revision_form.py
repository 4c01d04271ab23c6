"""Forms that change something which another person, or another tab, may be changing too."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from django import forms

from engine.house_rules import laid_over
from engine.values import Json


class RevisionForm(forms.Form):
    """It remembers what it showed, so that saving it sends only what was edited and undoes nothing else.

    A setting that is a mapping is edited part by part. Its template must have the hidden field `shown`.
    """

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def show(self, stored: Json) -> None:
        """Call it with what `settings()` would return if the form were drawn now and no field touched."""
        self.stored = stored
        self.initial["shown"] = " ".join(_marks(stored))

    def settings(self) -> Json:
        return {name: self.cleaned_data[name] for name in self.stored}

    def changes(self) -> Json:
        """Return each setting that was edited. A mapping has its other parts as they are stored now."""
        shown = set((self.cleaned_data.get("shown") or self.initial["shown"]).split())
        edited = _edited(self.settings(), shown)
        revised = laid_over(self.stored, edited)
        return {name: revised[name] for name in edited}


def _marks(settings: Mapping[str, Any], *path: str) -> list[str]:
    marks = []
    for name, value in settings.items():
        marks += _marks(value, *path, name) if isinstance(value, dict) else [_mark(*path, name, value)]
    return marks


def _edited(settings: Mapping[str, Any], shown: set[str], *path: str) -> Json:
    edited = {}
    for name, value in settings.items():
        if not isinstance(value, dict):
            if _mark(*path, name, value) not in shown:
                edited[name] = value
        elif parts := _edited(value, shown, *path, name):
            edited[name] = parts
    return edited


def _mark(*path_and_value: object) -> str:
    return sha256(json.dumps(path_and_value, sort_keys=True).encode()).hexdigest()[:16]
