"""Old pairings never change. If a test here fails, undo the change or make it a new rules version."""

import json

from engine.digests import digest
from engine.mech.citations import USUAL_RULES, Rule
from engine.mech.pairings import replay
from engine.mech.sheet import load_sheet
from tests.engine.duel.golden_logs import facts
from tests.engine.mech.golden_logs import PATH, RULES

GOLDEN = list(map(json.loads, PATH.read_bytes().splitlines()))


def test_the_full_golden_logs_have_every_type_of_event():
    seen = {line.split()[0].replace("_", "") for pairing in GOLDEN for line in pairing.get("events", ())}
    assert seen == {event.__name__.lower() for event in USUAL_RULES}


def test_every_old_pairing_replays_as_it_did_and_between_them_they_cite_every_rule():
    cited = set()
    for old in GOLDEN:
        played = replay(load_sheet(old["a"]), load_sheet(old["b"]), RULES, old["seed"])
        log = facts(played.events)
        if "events" in old:
            assert log == old["events"]
        assert [*played.scores, played.length] == old["result"]
        assert digest(log)[:12] == old["log"]
        cited |= {event["rule"]["id"] for event in played.events}
    assert cited == {rule.id for rule in Rule}
