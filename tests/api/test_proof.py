"""Signed heads, and what a lineup reveals."""

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from engine import digests
from tests.cast import Season, sheet


def test_a_submission_gets_the_head_at_its_receipt_signed_with_the_published_key(organiser, owner, stranger):
    season = Season(organiser)
    reply = season.enter(owner, sheet("Ash"))
    season.enter_guests(sheet("Oak"))
    trail, present = season.trail(), stranger.get(f"{season.path}head/")
    assert owner.get(f"{season.path}entries/{reply['id']}/sheet/")["head"] == reply["head"]
    assert trail[reply["head"]["length"] - 1]["details"]["receipt"] == reply["receipt"]
    assert present["length"] == len(trail) > reply["head"]["length"]
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(stranger.get("signing-key/")["public_key"]))
    for head in (reply["head"], present):
        assert (head["league"], head["hash"]) == ("cup", trail[head["length"] - 1]["hash"])
        key.verify(bytes.fromhex(head.pop("signature")), rfc8785.dumps({"signs": "head", **head}))


def test_a_dry_run_gets_no_head(organiser, owner):
    reply = owner.post(f"{Season(organiser).path}entries/?dry_run=1", {"sheet": sheet("Ash")})
    assert (reply["receipt"], reply["head"]) == (None, None)


def test_the_key_follows_the_secret(stranger, settings):
    before = stranger.get("signing-key/")
    settings.SIGNING_KEY += "!"
    assert stranger.get("signing-key/")["public_key"] != before["public_key"]


def test_a_receipt_can_be_redone_from_the_lineup_under_automatic_levels(organiser):
    season = Season(organiser, stages=2, levels="automatic").play(sheet("Ash"), sheet("Oak")).play()
    place = season.lineup(2)["Ash"]
    assert [place[key]["skills"][0]["level"] for key in ("submitted_sheet", "sheet")] == [1, 2]
    assert place["receipt"] == digests.receipt(
        league="cup",
        stage=place["submitted_for"],
        entry=place["entry"],
        salt=place["salt"],
        sheet=place["submitted_sheet"],
    )


def test_a_private_league_has_no_head_or_bundle_for_outsiders(organiser, rival):
    season = Season(organiser, visibility="private")
    assert [rival.get(f"{season.path}{what}/", 404)["code"] for what in ("head", "bundle")] == [
        "no_such_league"
    ] * 2
