"""Old pairings never change. If a test here fails, undo the change or make it a new rules version."""

import json

import pytest

from engine.digests import digest
from engine.games import get_game
from engine.mech.citations import CITED, USUAL_RULES
from engine.mech.modules import MODULE_OF_EVENT
from tests.engine.duel.golden_logs import facts
from tests.engine.mech.golden_logs import FOLDER, path_of, rules_of

VERSIONS = range(1, get_game("mech").version + 1)


def golden(version):
    return map(json.loads, path_of(version).read_bytes().splitlines())


def test_every_version_has_golden_logs_and_none_has_been_dropped():
    assert set(FOLDER.iterdir()) == set(map(path_of, VERSIONS))


def test_the_full_golden_logs_have_every_type_of_event():
    lines = [line for pairing in golden(VERSIONS[-1]) for line in pairing.get("events", ())]
    seen = {line.split()[0].replace("_", "") for line in lines}
    assert seen == {event.__name__.lower() for event in (*USUAL_RULES, *MODULE_OF_EVENT)}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_old_pairing_replays_as_it_did_and_the_newest_cite_every_rule(version):
    game, cited = get_game("mech", version), set()
    rules = rules_of(game)
    for old in golden(version):
        played = game.replay(game.load_sheet(old["a"]), game.load_sheet(old["b"]), rules, old["seed"])
        log = facts(played.events)
        if "events" in old:
            assert log == old["events"]
        assert [*played.scores, played.length] == old["result"]
        assert digest(log)[:12] == old["log"]
        cited |= {event["rule"]["id"] for event in played.events}
    assert version != VERSIONS[-1] or cited == {rule.id for rule in CITED}


def test_with_no_modules_the_newest_version_plays_the_first_ones_logs():
    game = get_game("mech")
    rules = game.read_rules({"games": 2})
    for old in golden(1):
        played = game.replay(game.load_sheet(old["a"]), game.load_sheet(old["b"]), rules, old["seed"])
        assert digest(facts(played.events))[:12] == old["log"]
