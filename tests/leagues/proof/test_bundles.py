"""Whatever an honest league goes through, its bundle verifies."""

import hashlib
import json
import random
import struct
from contextlib import suppress

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from engine.duel.game import DuelGame
from engine.proof.differences import Mismatch
from engine.proof.reading import read_bundle
from engine.proof.saved import check_receipt, check_receipts
from engine.proof.verifying import verify
from engine.text.remarks import InputError
from leagues.accounts.deletion import delete_account
from leagues.errors import Refusal
from leagues.matches.services.lock import lock_stage
from leagues.matches.services.play import ADVANCING, PLAYING
from leagues.matches.services.ruling import make_ruling
from leagues.players.actors import OPERATOR
from leagues.seasons.models import League, Stage
from leagues.seasons.services.entries import approve_entry, reject_entry, withdraw
from leagues.seasons.services.leagues import change_league
from leagues.seasons.services.submitting import enter, submit_sheet
from tests.api.test_replays import Reversed
from tests.cast import PASSWORD, Season, ladder, offer, sheet, workers_running
from tests.proving import download, eventful, verified

pytestmark = pytest.mark.usefixtures("no_ratings")


PLANS = [
    {"groups": 2},
    {"format": "swiss", "rounds": 3},
    {"format": "single_elimination", "third_place": True},
    {"format": "double_elimination", "final_reset": True},
]


@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: plan.get("format", "groups"))
def test_each_format_verifies_through_each_kind_of_ruling(organiser, plan):
    season = Season(organiser, stages=[plan]).play(*ladder("ABCDEFG"))
    match = season.rows("matches")[0]
    season.rule("overrule", match=match["id"], winner=({match["a"], match["b"]} - {match["winner"]}).pop())
    season.rule("disqualify", entry="B", penalty="strike")
    season.rule("disqualify", entry="C", penalty="forfeit")
    season.rule("undo", undoes=2)
    [stage] = verified(season).season.stages
    assert [stage.places[entry][-1].name for entry in stage.table] == [name for _rank, name in season.ranks()]
    assert [record["action"] for record in season.trail()].count("stage.fingerprinted") == 5


def test_a_broken_tie_and_one_guests_two_entries_verify(organiser):
    season = Season(organiser)
    for name, guest in [("A", "Aoi"), ("B", "AOI"), ("C", "Ren")]:
        organiser.post(f"{season.path}entries/", {"sheet": sheet(name), "guest": guest, "same_player": True})
    season.play().rule("break_tie", entries=["B", "A"])
    assert [seat.shared_owner for seat in verified(season).season.stages[0].seats.values()] == [1, 1, 0]


def test_cascaded_replays_their_undoing_and_a_new_rules_version_verify(organiser, monkeypatch):
    season = Season(organiser, stages=[{}, {"take": 2}, {}], levels="automatic")
    season.play(*ladder("ABCD")).play().play()
    season.rule("disqualify", entry="B", penalty="forfeit", replay_later=True)
    season.rule("undo", undoes=1, replay_later=True)
    offer(monkeypatch, DuelGame(), Reversed())
    season.rule("replay", replay_later=True)
    assert [stage.versions for stage in verified(season).season.stages] == [[1, 1, 1, 2], [1] * 4, [1] * 4]


def test_a_new_rules_version_keeps_the_absence_of_one_whom_a_ruling_could_not_bring_through(
    organiser, monkeypatch
):
    season = Season(organiser, stages=[{}, {"take": 3}], rules={"turn_limit": 2})
    season.play(*(sheet(name, hp=30) for name in "ABC"), sheet("D", "guard", hp=5))
    organiser.patch(season.path, {"rules": {"banned": ["guard"]}})
    season.play().rule("disqualify", entry="B", penalty="forfeit", replay_later=True)
    offer(monkeypatch, DuelGame(), Reversed())
    season.rule("replay", 2)
    assert [each["reason"] for each in verified(season).bundle["stages"][1]["absences"]] == ["illegal_sheet"]


def test_a_league_verifies_in_every_state(organiser, settings):
    stages = [{"deadline": "2099-01-01 19:00"}, {"deadline": "2 days", "budget": 12}, {}]
    season = Season(organiser, stages=stages, time_zone="Asia/Tokyo")

    def states():
        return [stage.state for stage in verified(season).season.stages]

    assert states() == ["open", "waiting", "waiting"]
    season.enter_guests(*ladder("ABC"))
    organiser.patch(f"{season.path}stages/1/", {"seeds": ["C"], "deadline": "3 days", "points": [1, 0.5, 0]})
    season.play()
    assert states() == ["finished", "open", "waiting"]
    settings.BATCH_SIZE = 1
    stage = lock_stage(stage=Stage.objects.get(number=2), actor=OPERATOR)  # No worker hears of it.
    ADVANCING.run(stage.pk)
    PLAYING.run(stage.batches.last().pk)
    organiser.post(f"{season.path}cancel/", {"reason": "Snow."})
    assert states() == ["finished", "playing", "cancelled"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))])
def test_a_league_in_which_anything_may_happen_verifies(organiser, seed):
    """Latecomers, withdrawals, rejections, renamings, rule changes and rulings, in any order."""
    dice, staff = random.Random(seed), organiser.actor
    later = [
        {},
        {"take": 4},
        {"take": 4, "format": "single_elimination"},
        {"format": "swiss"},
        {"budget": 12},
    ]
    season = Season(
        organiser,
        stages=[dice.choice(PLANS), *dice.choices(later, k=3)],
        levels=dice.choice(["chosen", "automatic"]),
        between_stages="rebuild",
        rules={"turn_limit": 12},
    )
    names = (f"N{number}" for number in range(1000))

    def any_sheet(name, level=1):
        return sheet(name, dice.choice(["attack", "attack", "smash"]), hp=5 * dice.randint(1, 6), level=level)

    def act(league):
        entry = dice.choice(league.entries.order_by("pk"))
        stage = dice.choice(league.stages.filter(state="finished") or league.stages.all())
        ruling = {"stage": stage, "actor": staff, "reason": "Why not.", "replay_later": True}
        dice.choice(
            [
                lambda: enter(
                    league=league, actor=staff, sheet=any_sheet(next(names)), guest=dice.choice("xyz")
                ),
                lambda: submit_sheet(
                    entry=entry, actor=staff, sheet=any_sheet(entry.name, dice.randint(1, 2))
                ),
                lambda: submit_sheet(entry=entry, actor=staff, sheet=any_sheet(next(names))),
                lambda: withdraw(entry=entry, actor=staff),
                lambda: reject_entry(entry=entry, actor=staff, reason="No."),
                lambda: approve_entry(entry=entry, actor=staff),
                lambda: change_league(
                    league=league, actor=staff, rules={"banned": dice.choice([[], ["smash"]])}
                ),
                lambda: make_ruling(kind="disqualify", entry=entry.name, penalty="forfeit", **ruling),
                lambda: make_ruling(kind="disqualify", entry=entry.name, penalty="strike", **ruling),
                lambda: make_ruling(kind="undo", undoes=dice.randint(1, 2), **ruling),
            ]
        )()

    season.enter_guests(*(any_sheet(next(names)) for _ in range(8)))
    for step in range(1, 50):
        league = League.objects.get()
        with workers_running(), suppress(Refusal, InputError):
            if step % 8 == 0 and (stage := league.stages.filter(state="open").first()):
                lock_stage(stage=stage, actor=OPERATOR, confirm=True)
            else:
                act(league)
    assert verified(season).season.finished


def test_scores_past_what_a_double_holds_are_written_as_text(organiser, monkeypatch):
    class Huge(DuelGame):
        def play_pairs(self, sheets, pairs, rules, seeds=None):
            scores, lengths, wear = super().play_pairs(sheets, pairs, rules)
            return scores * (2**54 + 1), lengths, wear

    offer(monkeypatch, Huge())
    season = Season(organiser).play(*ladder("AB"))
    [match], [stored] = verified(season).bundle["stages"][0]["matches"], season.rows("matches")
    assert str(max(stored["hp"])) in match


def test_a_bundle_holds_no_sealed_sheet_salt_or_username(organiser, owner, stranger):
    season = Season(organiser, stages=2, between_stages="rebuild")
    replaced = season.enter(owner, sheet("Ash", "sonic"))
    played = season.submit(owner, replaced, sheet("Ash"))
    [sat_out] = season.enter_guests(sheet("Elm", "smash"))
    organiser.patch(season.path, {"rules": {"banned": ["smash"]}})
    unlocked = season.play(sheet("Oak")).submit(owner, played, sheet("Ash", "guard"))
    text = download(season, stranger).decode()
    shown = [(r["receipt"] in text, r["salt"] in text) for r in (played, replaced, sat_out, unlocked)]
    assert shown == [(True, True), (True, False), (True, False), (True, False)]
    assert {s["skill"] for each in json.loads(text)["sheets"] for s in each["sheet"]["skills"]} == {"attack"}
    assert "Elm sat out" in verified(season).taken_on_trust()[0]
    owner.player.username = "a-telling-name"
    owner.player.save()
    assert download(season).decode() == text


def test_the_signature_and_the_results_digest_are_as_documented(organiser):
    bundle = json.loads(download(eventful(organiser)))
    signature, key = bytes.fromhex(bundle.pop("signature")), bytes.fromhex(bundle["head"]["public_key"])
    message = {"signs": "bundle", "digest": hashlib.sha256(rfc8785.dumps(bundle)).hexdigest()}
    Ed25519PublicKey.from_public_bytes(key).verify(signature, rfc8785.dumps(message))

    heats = bundle["stages"][0]
    seat = {place["entry"]: place["seed"] - 1 for place in heats["lineup"]}
    packed = b"".join(struct.pack("<8q", *m[1:4], seat[m[4]], seat[m[5]], *m[6:]) for m in heats["matches"])
    fingerprint = next(
        record["details"] for record in bundle["trail"] if record["action"] == "stage.fingerprinted"
    )
    assert fingerprint["parts"]["results"] == hashlib.sha256(packed).hexdigest()
    assert fingerprint["fingerprint"] == hashlib.sha256(rfc8785.dumps(fingerprint["parts"])).hexdigest()


def test_matches_are_written_and_checked_in_runs(organiser, monkeypatch):
    season = Season(organiser).play(*ladder("ABCDE"))
    whole = download(season)
    for module in ("leagues.proof.bundles", "engine.proof.fingerprints"):
        monkeypatch.setattr(f"{module}.ROWS_AT_ONCE", 3)
    monkeypatch.setattr("engine.proof.verifying.COMPARED_AT_ONCE", 3)
    assert (download(season), verify(read_bundle(whole)).matches) == (whole, 10)


def test_a_deleted_accounts_results_still_verify(organiser):
    season = eventful(organiser)
    delete_account(actor=season.player.actor, password=PASSWORD)
    assert "played unchanged" in check_receipt(verified(season), season.sent)


def test_a_replaced_sheet_passes_only_beside_the_one_that_took_its_place(organiser):
    season = eventful(organiser)
    league = verified(season)
    assert "never played" in check_receipts(league, [season.replaced, season.sent])[0]
    with pytest.raises(Mismatch, match="If you replaced it yourself"):
        check_receipts(league, [season.replaced])
