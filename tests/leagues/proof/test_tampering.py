"""Every change to the database or to a bundle is caught, and named."""

import json
import re
from functools import reduce
from operator import getitem

import pytest
from django.db import transaction
from django.db.models import F

from engine.duel.game import DuelGame
from engine.proof.differences import Mismatch
from engine.proof.reading import read_bundle
from engine.proof.saved import check_head, check_receipt
from engine.proof.verifying import verify
from engine.season import lineup
from engine.text.remarks import MalformedError
from engine.values import Admission
from leagues.audit.models import Record
from leagues.matches.models import Match, Ruling, Verdict
from leagues.seasons.models import League, OverallStanding, Place, Stage, Standing, Submission, UseCount
from tests.cast import Season, ladder, sheet
from tests.proving import download, edit, eventful, finding, first, rehash, verified

pytestmark = pytest.mark.usefixtures("no_ratings")


IN_THE_DATABASE = [
    (lambda: first(Match).update(score_a=F("score_a") + 1), "result", r"Heats\), match 1 .*Ash v Cedar"),
    (lambda: first(Match).update(a=F("b"), b=F("a")), "pairing", "Cedar v Ash is stored in its place"),
    (lambda: first(Match, stage__number=2).delete(), "pairing", r"Final\), match 1"),
    (lambda: edit(first(Place), "sheet", hp=40), "sheet", "Birch, sheet, hp: what is stored is 40, .* 15"),
    (lambda: edit(first(Submission, places__seed=1), "sheet", hp=40), "sheet", "Birch: its sheet and salt"),
    (lambda: first(Place).update(submission=first(Submission).get()), "lineup", "Birch, receipt"),
    (
        lambda: first(UseCount, place__name="Ash").update(firings=99),
        "use_counts",
        r"\(Ash, attack\), firings.* 99",
    ),
    (lambda: edit(first(Standing), "row", points=50), "standings", r"\(Ash\), points: .* 50, .* 6"),
    (lambda: edit(first(OverallStanding), "row", rank=2), "overall", r"\(Ash\), rank"),
    (lambda: first(Verdict).update(counts=False), "verdicts", "counts"),
    (lambda: first(Ruling).update(reason="None."), "stage", "rulings, item 1, reason"),
    (lambda: edit(first(Stage), "rules", budget=99), "settings", "rules, budget"),
    (lambda: first(League).update(levels="off"), "settings", "The league, levels"),
    (lambda: first(League).update(champions=[]), "overall", "champions"),
    (lambda: edit(first(Record, number=3), "details", name="Oak"), "trail", r"record 3 \(entry.created\)"),
    (lambda: first(Record, number=5).delete(), "trail", "record 5 .* numbered 6"),
    (
        lambda: (edit(first(Record, action="stage.fingerprinted"), "details", fingerprint="0"), rehash()),
        "fingerprint",
        "Heats",
    ),
    (
        lambda: (edit(first(Record, action="stage.replayed"), "details", superseded=0), rehash()),
        "trail",
        "superseded",
    ),
    (lambda: (first(Record, action="entry.withdrawn").update(action="x"), rehash()), "lineup", "Heats"),
]


def test_an_operator_who_changes_the_database_and_signs_again_is_caught(organiser):
    season = eventful(organiser)
    for tamper, code, words in IN_THE_DATABASE:
        with transaction.atomic():
            tamper()
            found = finding(download(season))
            transaction.set_rollback(True)
        assert (found.code, bool(re.search(words, str(found)))) == (code, True), (words, str(found))
    assert verified(season).matches == 5


def test_every_difference_is_listed_and_none_of_one_kind_hides_another(organiser, monkeypatch):
    season = eventful(organiser)
    Match.objects.update(length=F("length") + 1)
    edit(first(Standing), "row", points=50, wins=9)
    first(League).update(champions=[])
    monkeypatch.setattr("engine.proof.differences.KEPT_OF_A_KIND", 2)
    found = finding(download(season)).differences
    assert found.counts == {"result": 5, "standings": 2, "overall": 1}
    assert [each.code for each in found.kept] == ["result", "result", "standings", "standings", "overall"]


def test_a_result_falsified_before_it_was_stored_is_caught(organiser, monkeypatch):
    season = Season(organiser)
    with monkeypatch.context() as crooked:
        play = DuelGame.play_pairs
        crooked.setattr(
            DuelGame, "play_pairs", lambda self, s, pairs, *more: play(self, s, pairs[:, ::-1], *more)
        )
        season.play(*ladder("AB"))
    assert finding(download(season)).code == "result"


def test_playing_a_replaced_sheet_is_caught(organiser, owner):
    season = Season(organiser)
    last = season.submit(owner, season.enter(owner, sheet("Ash")), sheet("Ash", "smash"))
    Submission.objects.filter(receipt=last["receipt"]).delete()
    assert f"due to play has {last['receipt']}" in str(finding(download(season.play(sheet("Oak")))))


def test_a_level_that_was_never_earned_is_caught(organiser, monkeypatch):
    season = Season(organiser)
    with monkeypatch.context() as crooked:
        crooked.setattr(DuelGame, "admit", lambda self, sent, *_rest: Admission(sent, ()))
        season.play(sheet("Ash", level=3), sheet("Oak"))
    assert re.search("Ash: its sheet played, but is not legal.*Lv3", str(finding(download(season))))


def test_only_its_owner_can_prove_that_a_sheet_said_to_be_illegal_was_legal(organiser, owner, monkeypatch):
    season = Season(organiser)
    reply, honest = season.enter(owner, sheet("Ash")), lineup.sheet_to_play

    def crooked(game, sent, *rest):
        return honest(game, None if sent.name == "Ash" else sent, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(lineup, "sheet_to_play", crooked)
        season.play(*ladder("BC"))
    checked = verified(season)
    assert "sat out (illegal_sheet)" in check_receipt(checked, reply["receipt"])
    with pytest.raises(Mismatch, match="but it was legal"):
        check_receipt(checked, reply)


def test_only_a_saved_head_shows_a_trail_that_was_rewritten_whole(organiser, owner):
    season = Season(organiser)
    reply = season.enter(owner, sheet("Ash"))
    first(League).update(name="Vase")
    edit(first(Record), "details", name="Vase")
    rehash()
    checked = verified(season)
    for check, saved in [
        (check_receipt, reply),
        (check_head, reply["head"]),
        (check_head, reply["head"]["hash"]),
    ]:
        with pytest.raises(Mismatch, match="trail was rewritten"):
            check(checked, saved)


def nodes(value, path=()):
    yield path, value
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from nodes(value[key], (*path, key))


def another(leaf):
    if isinstance(leaf, str):
        return leaf[:-1] + ("1" if leaf.endswith("0") else "0")
    return not leaf if isinstance(leaf, bool) else (leaf or 0) + 1


def caught_as(bundle):
    try:
        verify(bundle)
    except Mismatch as mismatch:
        return mismatch.code
    return None


def one_of_each_shape(found):
    """The first, which fails soonest. The long table of skills counts as one."""
    shapes = {}
    for path, node in found:
        shape = tuple(0 if isinstance(key, int) else key for key in path)
        shapes.setdefault(shape[:4] if "rules" in path else shape, (path, node))
    return list(shapes.values())


@pytest.mark.parametrize(
    ("choose", "least"), [(one_of_each_shape, 150), pytest.param(list, 500, marks=pytest.mark.slow)]
)
def test_every_value_in_a_bundle_is_held_to_more_than_the_signature(organiser, choose, least):
    bundle, by_signature = json.loads(download(eventful(organiser))), set()
    leaves = choose((path, leaf) for path, leaf in nodes(bundle) if not isinstance(leaf, dict | list))
    for path, leaf in leaves:
        parent = reduce(getitem, path[:-1], bundle)
        parent[path[-1]] = another(leaf)
        code = caught_as(bundle)
        parent[path[-1]] = leaf
        assert code, path
        by_signature |= {path[0] if path[0] != "head" else path[1]} if code == "signature" else set()
    assert (len(leaves) > least, caught_as(bundle)) == (True, None)
    assert by_signature == {"format", "format_version", "league", "public_key", "signature"}


@pytest.mark.slow
def test_no_key_or_row_can_be_added_dropped_or_retyped(organiser):
    text = download(eventful(organiser))
    for path, node in one_of_each_shape(nodes(json.loads(text))):
        changes = [lambda parent, key: parent.pop(key)] if path else []
        if isinstance(node, dict):
            changes.append(lambda parent, key: parent[key].update(extra=None))
        elif isinstance(node, list):
            changes.append(lambda parent, key: parent[key].append(parent[key][-1] if parent[key] else 0))
        elif node in (0, 1):
            changes.append(
                lambda parent, key: parent.__setitem__(
                    key, (int if parent[key] is bool(parent[key]) else bool)(parent[key])
                )
            )
        for change in changes:
            holder = [json.loads(text)]
            change(reduce(getitem, (0, *path)[:-1], holder), (0, *path)[-1])
            assert caught_as(holder[0]), path


def test_a_repeated_key_is_refused(organiser):
    text = download(Season(organiser)).replace(b'{"champions":', b'{"champions":["Me"],"champions":')
    with pytest.raises(MalformedError, match='"champions" is repeated'):
        read_bundle(text)
