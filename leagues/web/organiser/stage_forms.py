"""A stage's settings as fields, and back again as the services take them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import yaml
from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.stages import PLAN_KEYS, Format
from engine.standings import DEFAULT_POINTS
from engine.standings.criteria import ALIASES, CRITERIA
from engine.text.remarks import Location
from engine.values import Json
from leagues.revision_form import RevisionForm
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import seeded_names
from leagues.seasons.selectors.matchdays import recurrence_in
from leagues.seasons.services.stages import lasting_settings
from leagues.seasons.settings import LARGEST_AWARD, STAGE_SETTINGS, Section
from leagues.seasons.times import in_whole_units, read_duration
from leagues.web.fields import NamesField, RulesField, in_section, lines, reason_field, setting_fields
from leagues.web.forms import Form

_UNITS = {"d": _("days"), "h": _("hours"), "m": _("minutes"), "s": _("seconds")}
_TIMES = ("deadline", "lasts", "unit", "recurs", "skip_dates")
_AWARDS = ("win", "draw", "loss")


def _award(label: Any, usual: int) -> forms.FloatField:
    widget = forms.NumberInput({"placeholder": usual})
    return forms.FloatField(
        label=label, min_value=-LARGEST_AWARD, max_value=LARGEST_AWARD, required=False, widget=widget
    )


class StageForm(Form):
    lasts = forms.IntegerField(label=_("Or this long after it opens"), min_value=1, required=False)
    unit = forms.ChoiceField(label=_("Unit"), choices=list(_UNITS.items()), required=False)
    recurs = forms.CharField(
        label=_("Or it recurs"),
        help_text=_("Such as 'Sunday 8pm' or 'daily 21:00'."),
        max_length=100,
        required=False,
    )
    win = _award(_("Points for a win"), DEFAULT_POINTS[0])
    draw = _award(_("Points for a draw"), DEFAULT_POINTS[1])
    loss = _award(_("Points for a loss"), DEFAULT_POINTS[2])

    most_criteria = 5

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = setting_fields(STAGE_SETTINGS) | self.fields
        choices = [("", "—"), *((key, gettext(each.title)) for key, each in CRITERIA.items())]
        for number in range(1, self.most_criteria + 1):
            label = gettext("Criterion %(number)d") % {"number": number}
            self.fields[f"criterion_{number}"] = forms.ChoiceField(
                label=label, choices=choices, required=False
            )

    def format_fields(self) -> list[tuple[forms.BoundField, Format | None]]:
        """Each with the only format that it shows for, if it has one."""
        fields = in_section(self, STAGE_SETTINGS, Section.FORMAT)
        return [(field, STAGE_SETTINGS[field.name].only_for) for field in fields]

    def cut_fields(self) -> list[forms.BoundField]:
        return in_section(self, STAGE_SETTINGS, Section.CUT)

    def more_fields(self) -> list[forms.BoundField]:
        return in_section(self, STAGE_SETTINGS, Section.MORE)

    def criteria(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("criterion_")]

    def is_tuned(self) -> bool:
        """Whether the folded fields hold anything to see."""
        folded = [*self.more_fields(), *(self[name] for name in _AWARDS), *self.criteria()]
        return any(field.errors or field.value() not in (None, "", False) for field in folded)

    def field_at(self, location: Location) -> str | None:
        if location[:1] == ("deadline",) and self["lasts"].value():
            return "lasts"
        if location[:1] == ("deadline",) and self["recurs"].value():
            return "recurs"
        first = {"points": "win", "criteria": "criterion_1"}
        return super().field_at(tuple(first.get(str(part), part) for part in location[:1]))

    def clean(self) -> None:
        given = [name for name in ("deadline", "lasts", "recurs") if self.cleaned_data.get(name)]
        if len(given) > 1:
            self.add_error(given[1], _("Give only one of a date, a length of time and a recurring deadline."))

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
        chosen["deadline"] = values.get("recurs") or chosen.get("deadline")
        return {
            key: (chosen.get(key) or None) if setting.may_be_null else chosen[key]
            for key, setting in STAGE_SETTINGS.items()
            if setting.only_for in (None, values["format"])
            and (setting.may_be_null or chosen.get(key, "") != "")
        }


class NewStageForm(StageForm):
    """A stage on a page of its own, which has room for more."""

    skip_dates = NamesField(
        label=STAGE_SETTINGS["skip_dates"].label,
        help_text=_("One on each line, such as 2030-12-29. A recurring deadline passes over them."),
        required=False,
        widget=lines(2),
    )
    rules = RulesField(over_a_choice=True)
    reason = reason_field(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["rules"].label = STAGE_SETTINGS["rules"].label
        self.fields["rules"].help_text = STAGE_SETTINGS["rules"].help


class StageChangeForm(NewStageForm, RevisionForm):
    seeds = NamesField(
        label=STAGE_SETTINGS["seeds"].label,
        help_text=_("Entries' names, one on each line, best first. The rest follow in the usual order."),
        required=False,
    )
    most_criteria = len(CRITERIA)

    def __init__(self, data: Any, stage: Stage) -> None:
        seeded = seeded_names(stage)
        super().__init__(data, initial=_values_of(stage) | {"seeds": "\n".join(seeded)})
        self.fields["opens_at"].disabled = stage.opened_at is not None
        if stage.is_locked:
            for name in self.fields.keys() - {
                "shown",
                "name",
                "reason",
                *(_TIMES if stage.state == stage.State.OPEN else ()),
            }:
                self.fields[name].disabled = True
        self.time_zone = stage.league.time_zone
        rules = _written(self.fields["rules"].clean(self.initial["rules"]))  # As it would come back.
        own = {"seeds": seeded, "skip_dates": stage.skip_dates, "rules": rules}
        self.show(self._settings(dict(self.initial)) | own | {"points": _awards(self.initial)})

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
            "rules": _written(self.cleaned_data["rules"]),  # As one value, so that a rule can be taken out.
        }

    def changes(self) -> Json:
        changes = super().changes()
        if "rules" in changes:
            changes["rules"] = self.cleaned_data["rules"]
        return changes | ({"points": _points(changes["points"])} if "points" in changes else {})


def _written(rules: Json) -> str:
    return yaml.safe_dump(rules, allow_unicode=True) if rules else ""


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
    values = (
        dict.fromkeys(PLAN_KEYS)
        | lasting_settings(stage)
        | {
            "name": stage.title,
            "format": stage.plan.format,
            "deadline": local(stage.deadline),
            "opens_at": local(stage.opens_at),
            "skip_dates": "\n".join(stage.skip_dates),
            "rules": _written(stage.house_rules),
            **dict(zip(_AWARDS, chosen.get("points", ()), strict=False)),
            **{
                f"criterion_{n}": ALIASES.get(key, key) for n, key in enumerate(chosen.get("criteria", ()), 1)
            },
        }
    )
    if recurrence := recurrence_in(stage, stage.matchday):
        values["recurs"], values["deadline"] = recurrence.title, ""
    elif (stage.has_matchdays or stage.plan.repeat or not stage.deadline) and (
        duration := read_duration(stage.duration or "")
    ):
        values["deadline"] = ""
        shown = in_whole_units(duration.usual_length) if duration.exact else (duration.days, "d")
        values["lasts"], values["unit"] = shown
    return values
