"""What is stored is the same whoever asked, and what is shown is in the reader's language."""

import json
import re

import pytest
from django.apps import apps
from django.core import serializers
from django.utils import translation

from leagues.seasons.models import Absence, Stage
from tests.api.world import HOOK
from tests.cast import Season, sheet

JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
OUR_MODELS = [model for model in apps.get_models() if model.__module__.startswith("leagues.")]


def speak(person, language):
    person.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language


@pytest.fixture(autouse=True)
def _english_afterwards():
    yield
    translation.deactivate()


def eventful_season(organiser, owner, slug, language):
    """With a default stage name, a sheet that sits out, a verdict, a ruling and a check."""
    speak(organiser, language)
    season = Season(organiser, slug, stages=2)
    season.enter(owner, sheet("Ash", "stun"))
    season.enter_guests(sheet("Birch"), sheet("Cedar", hp=10), sheet("Dahlia", hp=5))
    organiser.patch(season.path, {"rules": {"banned": ["stun"]}})
    season.lock(confirm=True)
    season.rule("overrule", between=["Birch", "Cedar"], winner="Cedar")
    organiser.post(f"{season.path}stages/1/reverifications/")
    return season


def test_a_season_run_in_japanese_stores_none_of_it(organiser, owner):
    season = eventful_season(organiser, owner, "cup", "ja")
    assert JAPANESE.search(organiser.get(f"{season.path}stages/9/", 404)["detail"])
    stored = {
        model.__name__: serializers.serialize("json", model.objects.all())
        for model in OUR_MODELS
        if model is not Absence
    }
    assert all(
        stored[name] != "[]" for name in ("Record", "Submission", "Verdict", "Standing", "Reverification")
    )
    assert [name for name, rows in stored.items() if JAPANESE.search(rows)] == []
    assert not JAPANESE.search(json.dumps(organiser.get(f"{season.path}bundle/"), ensure_ascii=False))


def test_why_a_sheet_sat_out_is_told_in_the_readers_language_whoever_locked(organiser, owner):
    seasons = [eventful_season(organiser, owner, language, language) for language in ("en", "ja")]
    first, second = Absence.objects.values_list("problems", flat=True)
    assert first == second
    for language, words in [("en", "is stun, which these rules ban"), ("ja", "スタンは、このルールでは禁止")]:
        speak(owner, language)
        for season in seasons:
            (absence,) = owner.all(f"{season.path}stages/1/absences/")
            assert words in absence["problems"][0]["message"]


def test_a_default_stage_name_is_stored_in_english_and_shown_translated(organiser):
    speak(organiser, "ja")
    season = Season(organiser, stages=[{"name": "Heats"}, {}])
    assert season.lock(2, 409)["detail"] == "「ステージ2」はまだ受付を開始していません。"
    with translation.override("ja"):
        assert [(s.name, s.title) for s in Stage.objects.all()] == [
            ("Heats", "Heats"),
            ("Stage 2", "ステージ2"),
        ]


def test_a_ping_is_in_its_webhooks_language_whoever_asked_for_it(organiser):
    path = f"{Season(organiser).path}webhooks/"
    webhook = organiser.post(path, HOOK | {"style": "discord"})
    speak(organiser, "ja")
    assert "This webhook works." in organiser.post(f"{path}{webhook['id']}/ping/")["body"]["content"]


def test_every_choice_of_a_model_has_a_japanese_label():
    with translation.override("ja"):
        labels = {str(label) for m in OUR_MODELS for f in m._meta.fields for _value, label in f.choices or ()}
    assert {label for label in labels if not JAPANESE.search(label)} == {"Discord"}


def test_the_frameworks_own_refusals_are_in_japanese_too(organiser):
    speak(organiser, "ja")
    refusal = organiser.post("leagues/", {"slug": "cup", "name": [], "stages": [], "approval": "zz"}, 400)
    assert [bool(JAPANESE.search(fault["message"])) for fault in refusal["errors"]] == [True] * 3
