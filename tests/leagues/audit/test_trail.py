import hashlib
import json

import pytest

from leagues.audit.models import AppendOnlyError, Record, Trail
from tests.cast import Season, sheet


@pytest.fixture
def season(organiser, owner):
    season = Season(organiser, stages=[{"deadline": "1 day", "points": [1, 0.5, 0]}, {}])
    season.enter_guests(sheet("樺"))
    season.submit(owner, season.enter(owner, sheet("Ash")), sheet("Alder"))
    organiser.patch(season.path, {"name": "Winter Cup", "reason": "It snowed."})
    season.lock()
    return season


def test_the_trail_tells_a_stages_story(season, owner, organiser):
    accounts = {person.get("me/")["account"]: person.player.username for person in (owner, organiser)}
    assert [(accounts.get(record["actor"]), record["action"]) for record in season.trail()] == [
        ("organiser", "league.created"),
        ("organiser", "stage.opened"),
        ("organiser", "entry.created"),
        ("organiser", "sheet.submitted"),
        ("owner", "entry.created"),
        ("owner", "sheet.submitted"),
        ("owner", "entry.renamed"),
        ("owner", "sheet.submitted"),
        ("organiser", "league.changed"),
        ("organiser", "stage.locked"),
        (None, "stage.finished"),
        (None, "stage.fingerprinted"),
        (None, "stage.opened"),
    ]
    assert season.trail()[8]["details"] == {
        "changes": {"name": {"old": "Cup", "new": "Winter Cup"}},
        "reason": "It snowed.",
    }


def test_a_receipt_names_the_one_that_it_replaces(season, owner):
    season.submit(owner, owner.all("me/entries/")[0], sheet("Alder"))
    _guest, first, second, next_stage = (r["details"] for r in season.trail() if "receipt" in r["details"])
    assert [each["replaces"] for each in (first, second, next_stage)] == [None, first["receipt"], None]


def test_a_change_of_status_is_recorded_with_the_old_one(organiser, owner):
    season = Season(organiser, approval=True)
    entry = season.enter(owner, sheet("Ash"))["id"]
    organiser.post(f"{season.path}entries/{entry}/reject/", {"reason": "Too late."})
    organiser.post(f"{season.path}entries/{entry}/approve/")
    assert [record["details"] for record in season.trail()[-2:]] == [
        {"entry": entry, "old": "pending", "new": "rejected", "reason": "Too late."},
        {"entry": entry, "old": "rejected", "new": "approved"},
    ]


def test_anyone_can_follow_the_chain_from_what_the_api_shows(season, stranger):
    head = "0" * 64
    for number, record in enumerate(stranger.all(f"{season.path}audit/?limit=5"), start=1):
        assert (record["number"], record["previous"]) == (number, head)
        head = record.pop("hash")
        canonical = json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        # RFC 8785 writes 1.0 as 1, which is all that it adds to json.dumps here.
        assert hashlib.sha256(canonical.replace("[1.0,0.5,0.0]", "[1,0.5,0]").encode()).hexdigest() == head
    assert number == 13


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Record.objects.update(action="x"),
        lambda: Record.objects.all().delete(),
        lambda: Record.objects.first().save(),
        lambda: Record.objects.first().delete(),
        lambda: Record.objects.first().save_base(),
        lambda: Record.objects.bulk_update(Record.objects.all(), ["action"]),
        lambda: Record._base_manager.update(action="x"),
        lambda: Record._base_manager.all().delete(),
        lambda: Trail.objects.get().records.update(action="x"),
        lambda: Trail.objects.update(length=0),
        lambda: Trail._base_manager.all().delete(),
        lambda: Trail.objects.get().save(),
        lambda: Trail.objects.get().delete(),
    ],
)
def test_records_cannot_be_edited_or_deleted(organiser, tamper):
    Season(organiser)
    with pytest.raises(AppendOnlyError):
        tamper()


def test_a_change_of_a_stage_is_recorded_with_its_reason(season, organiser):
    organiser.patch(f"{season.path}stages/2/", {"budget": 12, "reason": "More room."})
    details = season.trail()[-1]["details"]
    assert (details["changes"], details["reason"]) == ({"budget": {"old": None, "new": 12}}, "More room.")
