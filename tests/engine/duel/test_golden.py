"""Old matches never change. If a test here fails, undo the change or make it a new rules version."""

import pytest

from engine.digests import digest
from engine.duel import play
from engine.duel.citations import USUAL_RULES
from engine.duel.kernel import loading
from engine.games import DEFAULT_GAME, get_game
from tests.engine.duel.golden_logs import FOLDER, counts, facts, pairs_of, path_of, read

VERSIONS = range(1, get_game(DEFAULT_GAME).version + 1)


@pytest.fixture(params=VERSIONS)
def game(request):
    return get_game(DEFAULT_GAME, request.param)


def fields(game):
    return [
        (field, [game.load_sheet(sheet) for sheet in field["sheets"]], game.read_rules(field["rules"]))
        for field in read(game.version, "field")
    ]


def test_every_version_has_golden_logs_and_none_has_been_dropped():
    assert set(FOLDER.iterdir()) == set(map(path_of, VERSIONS))


def test_the_golden_logs_have_every_type_of_event():
    logs = read(VERSIONS[-1], "log")
    seen = {line.split()[0].replace("_", "") for log in logs for line in log["events"]}
    assert seen == {event.__name__.lower() for event in USUAL_RULES}


def test_the_default_numbers_and_the_canonical_forms_are_as_they_were(game):
    for field, sheets, rules in fields(game):
        assert game.write_rules(game.read_rules(field["house_rules"])) == field["rules"]
        assert game.write_rules(rules) == field["rules"]
        assert [game.write_sheet(sheet) for sheet in sheets] == field["sheets"]
        assert [game.read_sheet(sheet, rules) for sheet in field["sheets"]] == sheets


def test_the_full_logs_are_as_they_were(game):
    loaded = fields(game)
    for log in read(game.version, "log"):
        _field, sheets, rules = loaded[log["field"]]
        replay = game.replay(*(sheets[index] for index in log["pair"]), rules)
        assert facts(replay.events) == log["events"]


def test_the_referee_plays_every_old_match_as_it_did(game):
    for field, sheets, rules in fields(game):
        pairs, referee = pairs_of(sheets), game.second_opinion.referee(sheets, rules)
        assert [list(referee(a, b)) for a, b in pairs] == field["results"]
        # Not `game.replay`, which spends most of its time on wording.
        logs = ([event.as_json() for event in play(sheets[a], sheets[b], rules).events] for a, b in pairs)
        assert [digest(facts(log))[:12] for log in logs] == field["logs"]
        lengths = [length for *_scores, length in field["results"]]
        assert counts(game.second_opinion.tally(sheets, pairs, lengths, rules)) == field["tallies"]


def test_the_kernel_plays_every_old_match_as_it_did(game):
    loading.load()  # Once it is loaded, it plays jobs of any size.
    for field, sheets, rules in fields(game):
        pairs = pairs_of(sheets)
        scores, lengths, _wear = game.play_pairs(sheets, pairs, rules)
        assert [[*hp, n] for hp, n in zip(scores.tolist(), lengths.tolist(), strict=True)] == field["results"]
        assert counts(game.tally(sheets, pairs, lengths, rules)) == field["tallies"]
