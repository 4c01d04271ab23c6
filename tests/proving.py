"""Bundles, re-verifications, tampering with rows, and a small league in which much happens."""

import json

import pytest
from django.db.models import QuerySet

from engine import digests
from engine.proof.differences import Mismatch
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
from leagues.audit.models import Record, Trail
from tests.cast import Person, Season, ladder, sheet


def download(season, person=None):
    response = (person or season.organiser).client.get(f"/api/v1/{season.path}bundle/")
    assert (response.status_code, response.streaming) == (200, True)
    return response.getvalue()


def verified(season):
    return verify(read_bundle(download(season)))


def finding(bundle):
    """What is wrong with a bundle, given as bytes or as JSON."""
    with pytest.raises(Mismatch) as caught:
        verify(read_bundle(bundle if isinstance(bundle, bytes) else json.dumps(bundle).encode()))
    return caught.value


def first(model, **filters):
    """As an operator would reach it, past the model's guards."""
    return QuerySet(model).filter(pk=model.objects.filter(**filters).order_by("pk")[0].pk)


def edit(rows, column, **changes):
    rows.update(**{column: getattr(rows.get(), column) | changes})


def rehash():
    """Make the chain whole again after a record was changed."""
    head = digests.EMPTY_TRAIL
    for record in Record.objects.order_by("number"):
        record.previous = head
        head = digests.link(**record.content())
        QuerySet(Record).filter(pk=record.pk).update(previous=record.previous, hash=head)
    QuerySet(Trail).update(head=head)


def report(season, number=1, **body):
    path = f"{season.path}stages/{number}/reverifications/"
    return season.organiser.get(f"{path}{season.organiser.post(path, body, 202)['id']}/")


def found(season, number=1, **body):
    """What differs, by code. Nearly anything breaks the fingerprint too, which has a test of its own."""
    checked = report(season, number, **body)
    assert checked["state"] == "differs"
    return {each["code"]: each for each in checked["findings"] if each["code"] != "fingerprint_differs"}


def eventful(organiser):
    """Birch replaces a sheet, reaches the final, and is then disqualified; so Cedar plays the final."""
    stages = [{"name": "Heats"}, {"name": "Final", "format": "single_elimination", "take": 2}]
    season = Season(organiser, stages=stages, levels="automatic", rules={"turn_limit": 6})
    season.player = Person("birch-grower")
    ash, birch, cedar, damson = ladder(["Ash", "Birch", "Cedar", "Damson"])
    season.replaced = season.enter(season.player, sheet("Birch", "smash"))
    season.sent = season.submit(season.player, season.replaced, birch)
    [left] = season.enter_guests(damson)
    organiser.delete(f"{season.path}entries/{left['id']}/")
    season.play(ash, cedar).play()
    season.rule("disqualify", entry="Birch", penalty="forfeit", replay_later=True)
    return season
