import hashlib
import json

import pytest

from leagues.audit.models import AppendOnlyError, Record
from tests.cast import Season, sheet


@pytest.fixture
def season(organiser, owner):
    season = Season(organiser, stages=[{"deadline": "1 day", "points": [1, 0.5, 0]}, {}])
    season.enter_guests(sheet("樺"))
    season.submit(owner, season.enter(owner, sheet("Ash")), sheet("Alder"))
    organiser.patch(season.path, {"name": "Winter Cup"})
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
        (None, "stage.opened"),
    ]
    assert season.trail()[8]["details"] == {"changes": {"name": {"old": "Cup", "new": "Winter Cup"}}}


def test_anyone_can_follow_the_chain_from_what_the_api_shows(season, stranger):
    head = "0" * 64
    for number, record in enumerate(stranger.all(f"{season.path}audit/?limit=5"), start=1):
        assert (record["number"], record["previous"]) == (number, head)
        head = record.pop("hash")
        canonical = json.dumps(record, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
        # RFC 8785 writes 1.0 as 1, which is all that it adds to json.dumps here.
        assert hashlib.sha256(canonical.replace("[1.0,0.5,0.0]", "[1,0.5,0]").encode()).hexdigest() == head
    assert number == 12


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: Record.objects.update(action="x"),
        lambda: Record.objects.all().delete(),
        lambda: Record.objects.first().save(),
        lambda: Record.objects.first().delete(),
    ],
)
def test_records_cannot_be_edited_or_deleted(season, tamper):
    with pytest.raises(AppendOnlyError):
        tamper()
