"""A league's own settings, when it is founded, changed or copied."""

from datetime import datetime
from functools import cache
from typing import Any
from zoneinfo import available_timezones

import yaml
from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from engine.game import AnyGame
from engine.games import get_game
from engine.house_rules import laid_over, tidy_house_rules
from engine.text.remarks import InputError
from engine.values import REFIT_POINTS, Json
from leagues.revision_form import RevisionForm
from leagues.seasons.models import League
from leagues.seasons.services.rescheduling import KeepTimes, TimeInDoubt, times_in_doubt
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, Section, settings_of
from leagues.seasons.times import read_time_zone
from leagues.web.fields import RulesField, described, in_section, reason_field, setting_fields
from leagues.web.forms import Form


def _slug() -> forms.SlugField:
    return forms.SlugField(
        label=_("Address"),
        help_text=_("Latin letters, digits and hyphens. It never changes. If left empty, the name gives it."),
        max_length=60,
        required=False,
        widget=forms.TextInput({"autocapitalize": "none"}),
    )


class _LeagueForm(Form):
    preset = forms.ChoiceField(label=_("Start from"), widget=forms.RadioSelect)
    rules = RulesField(over_a_choice=True)

    def __init__(self, data: Any, league: League, typed: Json | None = None) -> None:
        self.game: AnyGame = get_game(league.game)
        presets = self.game.display.rule_book.presets()
        self.presets = {each.key: tidy_house_rules(self.game, each.house_rules) for each in presets}
        initial = settings_of(league, LEAGUE_SETTINGS) | self._rules_as_fields(league.rules) | (typed or {})
        super().__init__(data, initial=initial)
        self.fields = setting_fields(LEAGUE_SETTINGS) | self.fields
        self.fields["time_zone"].widget.attrs["list"] = "zones"
        self.fields["preset"].choices = described((p.key, p.title, p.summary) for p in presets)  # type: ignore[attr-defined]
        for name, setting in self.game.display.level_up.settings().items():
            if self.initial[name] not in setting.choices:  # Another game's, or set through the API.
                self.initial[name] = next(iter(setting.choices))
            self.fields[name] = forms.ChoiceField(label=setting.label, choices=setting.choices.items())
        del self.fields["archived"]  # It has a page of its own, which says what it does.
        if "between_stages" not in self.fields:
            del self.fields["refit_points"]
        else:
            self.fields["refit_points"].required = False
        self.fields["challenges_per_day"].required = False
        if self.game.has_wear or not (league.follows_id or league.carry_levels):
            del self.fields["carry_levels"]
        if not self.game.lab:
            del self.fields["counter_search"]

    def _rules_as_fields(self, rules: Json) -> Json:
        by_rules = [key for wanted in (rules, {}) for key, each in self.presets.items() if each == wanted]
        is_preset = self.presets[by_rules[0]] == rules
        ordered = tidy_house_rules(self.game, rules)  # A database may reorder the keys.
        text = "" if is_preset else yaml.safe_dump(ordered, sort_keys=False, allow_unicode=True)
        return {"preset": by_rules[0], "rules": text}

    @staticmethod
    @cache
    def time_zones() -> list[str]:
        return sorted(zone for zone in available_timezones() if "/" in zone or zone == "UTC")

    def growth_fields(self) -> list[forms.BoundField]:
        return in_section(self, LEAGUE_SETTINGS, Section.GROWTH)

    def entry_fields(self) -> list[forms.BoundField]:
        return in_section(self, LEAGUE_SETTINGS, Section.ENTRY)

    def hill_fields(self) -> list[forms.BoundField]:
        return in_section(self, LEAGUE_SETTINGS, Section.HILL)

    def has_more_to_show(self) -> bool:
        return any(
            field.errors for field in (self["description"], *self.growth_fields(), *self.entry_fields())
        )

    def clean_rules(self) -> Json:
        """Every number, so that a house rule that was deleted goes back to the original's."""
        typed = self.cleaned_data["rules"]
        try:
            self.game.read_rules(typed)
            chosen = laid_over(self.presets.get(self.cleaned_data.get("preset", ""), {}), typed)
            return self.game.write_rules(self.game.read_rules(chosen))
        except InputError as error:
            raise forms.ValidationError([problem.message for problem in error.problems]) from None

    def clean_refit_points(self) -> int:
        return int(self.cleaned_data["refit_points"] or self.initial["refit_points"] or REFIT_POINTS)

    def clean_challenges_per_day(self) -> int:
        usual = self.initial["challenges_per_day"] or LEAGUE_SETTINGS["challenges_per_day"].default
        return int(self.cleaned_data["challenges_per_day"] or usual)

    def settings(self) -> Json:
        return {
            name: self.cleaned_data[name]
            for name in LEAGUE_SETTINGS
            if name in self.cleaned_data and not self.fields[name].disabled
        }


class NewLeagueForm(_LeagueForm):
    slug = _slug()


class SettingsForm(_LeagueForm, RevisionForm):
    keep_times = forms.ChoiceField(
        label=_("Which times did you mean?"),
        choices=[(each, each) for each in KeepTimes],
        required=False,
        widget=forms.RadioSelect,
    )
    reason = reason_field(required=False)

    def __init__(self, data: Any, league: League) -> None:
        super().__init__(data, league)
        self.league, self.asks_about_times = league, False
        for key, setting in LEAGUE_SETTINGS.items():
            if setting.freezes_at_first_lock and key in self.fields:
                self.fields[key].disabled = league.recent_stages[0].is_locked
        if "carry_levels" in self.fields:
            self.fields["carry_levels"].disabled = league.entries.exists()
        rules = self.game.write_rules(self.game.read_rules(league.rules))
        self.show({name: self.initial[name] for name in LEAGUE_SETTINGS} | {"rules": rules})

    def clean_time_zone(self) -> str:
        try:
            return read_time_zone(self.cleaned_data["time_zone"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        """A new time zone either corrects the times that were typed, or only shows them differently."""
        old, new = self.league.time_zone, self.changes().get("time_zone")
        if not new or not (times := times_in_doubt(self.league, old, new)):
            return
        self.asks_about_times = True
        clock = _("The same clock times, in %(zone)s. The players get more time or less.") % {"zone": new}
        moment = _("The same moments, which read differently in %(zone)s.") % {"zone": new}
        self.fields["keep_times"].choices = [  # type: ignore[attr-defined]
            (KeepTimes.CLOCK, _with_times(clock, [(time, time.old) for time in times])),
            (KeepTimes.MOMENT, _with_times(moment, [(time, time.new) for time in times])),
        ]
        if not self.cleaned_data.get("keep_times"):
            message = _("These times were set in %(zone)s. Choose one, and save again.") % {"zone": old}
            self.add_error("keep_times", message)


def _with_times(title: str, readings: list[tuple[TimeInDoubt, datetime]]) -> str:
    rows = (
        (time.stage.title, STAGE_SETTINGS[time.setting].label, f"{reading:%Y-%m-%d %H:%M}")
        for time, reading in readings
    )
    return format_html(
        "<b>{}</b> {}", title, format_html_join(" ", "<small><bdi>{}</bdi> · {}: {}</small>", rows)
    )


class ArchiveForm(Form):
    """It carries the new value, so that sending it twice does not undo it."""

    archived = forms.BooleanField(required=False, widget=forms.HiddenInput)


class CopyForm(Form):
    name = setting_fields(LEAGUE_SETTINGS)["name"]
    slug = _slug()
    invite_players = forms.BooleanField(
        label=_("Invite this season's players back"), required=False, initial=True
    )
    carry_levels = setting_fields(LEAGUE_SETTINGS)["carry_levels"]
    keep_webhooks = forms.BooleanField(label=_("Keep the webhooks"), required=False, initial=True)
