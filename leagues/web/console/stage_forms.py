"""A stage's settings as fields, and back again as the services take them."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.game import Json
from engine.remarks import Location
from engine.stages import PLAN_KEYS, Format, read_plan, write_plan
from engine.standings import DEFAULT_POINTS
from engine.standings.criteria import ALIASES, CRITERIA
from leagues.revision_form import RevisionForm
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import seeded_names
from leagues.seasons.times import read_duration
from leagues.web.console.fields import NameField, NamesField, reason_field
from leagues.web.forms import Form

_UNITS = {"d": _("days"), "h": _("hours"), "m": _("minutes"), "s": _("seconds")}
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_AWARDS = ("win", "draw", "loss")


def _number(label: Any, help_text: Any = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=1, required=False)


def _time(label: Any, help_text: Any) -> forms.CharField:
    """Text, since the service reads it on the league's clock."""
    widget = forms.TextInput({"type": "datetime-local"})
    return forms.CharField(label=label, help_text=help_text, max_length=60, required=False, widget=widget)


def _award(label: Any, usual: int) -> forms.FloatField:
    widget = forms.NumberInput({"placeholder": usual})
    return forms.FloatField(label=label, min_value=-1000, max_value=1000, required=False, widget=widget)


class StageForm(Form):
    name = NameField(label=_("Name"), max_length=120, required=False)
    format = forms.ChoiceField(label=_("Format"), choices=lambda: [(each, each.label) for each in Format])
    groups = _number(_("Groups"), _("One, if left empty."))
    rounds = _number(_("Rounds"), _("If left empty, enough for the field."))
    third_place = forms.BooleanField(label=_("Play a match for third place"), required=False)
    final_reset = forms.BooleanField(label=_("Replay the grand final after an upset"), required=False)
    take = _number(_("Take the best overall"), _("How many go on from the stage before. Empty for everyone."))
    take_per_group = _number(
        _("Take the best of each group"), _("With both, the best of the rest make up the overall number.")
    )
    deadline = _time(_("Deadline"), _("In the league's time zone. With none, you lock it yourself."))
    lasts = _number(_("Or this long after it opens"))
    unit = forms.ChoiceField(label=_("Unit"), choices=list(_UNITS.items()), required=False)
    opens_at = _time(_("Opens no sooner than"), _("If left empty, as soon as it can."))
    budget = _number(_("Budget"), _("From this stage on. If left empty, it stays as it is."))
    win = _award(_("Points for a win"), DEFAULT_POINTS[0])
    draw = _award(_("Points for a draw"), DEFAULT_POINTS[1])
    loss = _award(_("Points for a loss"), DEFAULT_POINTS[2])

    most_criteria = 5
    """Any more, and a league with the most stages would post more fields than Django takes."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [("", "—"), *((key, gettext(each.title)) for key, each in CRITERIA.items())]
        for number in range(1, self.most_criteria + 1):
            label = gettext("Criterion %(number)d") % {"number": number}
            self.fields[f"criterion_{number}"] = forms.ChoiceField(
                label=label, choices=choices, required=False
            )

    def criteria(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("criterion_")]

    def is_tuned(self) -> bool:
        """Whether the folded fields hold anything to see."""
        folded = [*(self[name] for name in ("opens_at", "budget", *_AWARDS)), *self.criteria()]
        return any(field.errors or field.value() not in (None, "") for field in folded)

    def field_at(self, location: Location) -> str | None:
        if location[:1] == ("deadline",) and self["lasts"].value():
            return "lasts"
        first = {"points": "win", "criteria": "criterion_1"}
        return super().field_at(tuple(first.get(str(part), part) for part in location[:1]))

    def clean(self) -> None:
        if self.cleaned_data.get("deadline") and self.cleaned_data.get("lasts"):
            self.add_error("lasts", _("Give a deadline or a length of time, not both."))

    def settings(self) -> Json:
        return self._settings(self.cleaned_data)

    def _settings(self, values: Json) -> Json:
        """Another format's fields are out of sight, so whatever they hold is passed over."""
        chosen = values | {
            "points": _points(values),
            "criteria": [values[field.name] for field in self.criteria() if values.get(field.name)],
        }
        if values.get("lasts"):
            chosen["deadline"] = f"{values['lasts']}{values['unit'] or 'd'}"
        keys = [*write_plan(read_plan({"format": values["format"]})), "deadline", "opens_at", "budget"]
        named = {"name": values["name"]} if values["name"] else {}
        return named | {key: chosen.get(key) or None for key in keys}


class StageChangeForm(StageForm, RevisionForm):
    seeds = NamesField(
        label=_("Seeds"),
        help_text=_("Entries' names, one on each line, best first. The rest follow in the usual order."),
        required=False,
    )
    reason = reason_field(required=False)

    most_criteria = len(CRITERIA)

    def __init__(self, data: Any, stage: Stage) -> None:
        seeded = seeded_names(stage)
        super().__init__(data, initial=_values_of(stage) | {"seeds": "\n".join(seeded)})
        self.fields["opens_at"].disabled = stage.opened_at is not None
        self.time_zone = stage.league.time_zone
        self.show(self._settings(dict(self.initial)) | {"seeds": seeded, "points": _awards(self.initial)})

    def clean(self) -> None:
        super().clean()
        if self.errors or self.data.get("clock", self.time_zone) == self.time_zone:
            return
        message = _("The league's time zone has changed to %(zone)s meanwhile. Check this, and save again.")
        for name, value in self.changes().items():
            if name in ("deadline", "opens_at") and value and value == self.cleaned_data[name]:
                self.add_error(name, message % {"zone": self.time_zone})

    def settings(self) -> Json:
        return super().settings() | {
            "seeds": self.cleaned_data["seeds"],
            "points": _awards(self.cleaned_data),
        }

    def changes(self) -> Json:
        changes = super().changes()
        return changes | ({"points": _points(changes["points"])} if "points" in changes else {})


def _awards(values: Mapping[str, Any]) -> Json:
    return {name: None if values.get(name) is None else float(values[name]) for name in _AWARDS}


def _points(values: Json) -> list[float] | None:
    awards = list(_awards(values).values())
    points = [float(usual if n is None else n) for n, usual in zip(awards, DEFAULT_POINTS, strict=True)]
    return None if awards == [None] * 3 else points


def _values_of(stage: Stage) -> Json:
    def local(time: datetime | None) -> str:
        return f"{time.astimezone(ZoneInfo(stage.league.time_zone)):%Y-%m-%dT%H:%M}" if time else ""

    chosen = stage.plan_settings
    values = {key: chosen.get(key) for key in PLAN_KEYS} | {
        "name": stage.title,
        "format": stage.plan.format,
        "budget": stage.budget,
        "deadline": local(stage.deadline),
        "opens_at": local(stage.opens_at),
        **dict(zip(_AWARDS, chosen.get("points", ()), strict=False)),
        **{f"criterion_{n}": ALIASES.get(key, key) for n, key in enumerate(chosen.get("criteria", ()), 1)},
    }
    if not stage.deadline and (duration := read_duration(stage.duration or "")):
        shown = in_whole_units(duration.usual_length) if duration.exact else (duration.days, "d")
        values["lasts"], values["unit"] = shown
    return values


def in_whole_units(length: timedelta) -> tuple[int, str]:
    """Never in days, which are not an exact time."""
    seconds = int(length.total_seconds())
    return next((seconds // size, unit) for unit, size in _SECONDS.items() if seconds % size == 0)
