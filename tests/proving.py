"""Fetching and checking bundles, and a small league in which much happens."""

import json

import pytest

from engine.proof.findings import Mismatch
from engine.proof.reading import read_bundle
from engine.proof.verifying import verify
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
