"""Forms that change something which another organiser, or another tab, may be changing too."""

import json
from hashlib import sha256

from django import forms

from engine.game import Json
from leagues.web.forms import Form


class RevisionForm(Form):
    """It remembers what it showed, so that saving it sends only what was edited and undoes nothing else."""

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    def show(self, settings: Json) -> None:
        """Call it with what `settings()` would return if no field were touched."""
        self.initial["shown"] = " ".join(_mark(*setting) for setting in settings.items())

    def settings(self) -> Json:
        raise NotImplementedError

    def changes(self) -> Json:
        shown = (self.cleaned_data["shown"] or self.initial["shown"]).split()
        return {name: value for name, value in self.settings().items() if _mark(name, value) not in shown}


def _mark(name: str, value: object) -> str:
    return sha256(json.dumps([name, value], sort_keys=True).encode()).hexdigest()[:16]
