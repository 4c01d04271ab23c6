"""`flipflop verify`, as a player runs it."""

import json

import pytest

from tests.cast import Season, sheet
from tests.proving import download, eventful


@pytest.fixture
def verify(tmp_path, run):
    """Each value is saved to a file, but text is given as it is. Returns the exit code and all output."""

    def saved(name, value):
        if isinstance(value, str):
            return value
        (tmp_path / name).write_bytes(value if isinstance(value, bytes) else json.dumps(value).encode())
        return str(tmp_path / name)

    def verify(bundle, **options):
        flags = [f"--{name}={saved(name, value)}" for name, value in options.items()]
        code, *output = run("verify", saved("bundle", bundle), *flags)
        return code, "".join(output)

    return verify


def told(result, code, words):
    assert (result[0], words in result[1]) == (code, True), result


def test_a_saved_reply_tells_what_became_of_its_sheet(organiser, verify):
    season = eventful(organiser)
    bundle, read_back = (
        download(season),
        season.player.get(f"{season.path}entries/{season.sent['id']}/sheet/"),
    )
    told(verify(bundle, receipt=season.replaced), 1, "It was replaced at")
    receipt = season.sent["receipt"]
    for saved in (season.sent, read_back, receipt, f"{receipt.upper()}\r\n".encode("utf-16")):
        told(
            verify(bundle, receipt=saved),
            0,
            "unchanged in Stage 1 (Heats). It played in Stage 2 (Final), which",
        )
    told(verify(bundle, receipt=season.sent | {"salt": "0"}), 1, "not as the server sent it")
    told(verify(bundle, receipt=season.sent | {"head": season.replaced["head"]}), 1, "another record")
    told(verify(bundle, receipt="0" * 64), 1, "not in the trail")


def test_a_sheet_is_sealed_then_plays_with_raised_levels(organiser, owner, verify):
    season = Season(organiser, stages=2, levels="automatic")
    reply = season.enter(owner, sheet("Ash"))
    told(
        verify(download(season), receipt=reply),
        0,
        "for Stage 1. It is the entry's latest sheet, and is sealed",
    )
    told(verify(download(season.play(sheet("Oak")).play()), receipt=reply), 0, "levels raised automatically")


def test_a_saved_head_is_found_in_the_trail(organiser, owner, verify, settings):
    season = Season(organiser)
    older, reply = download(season), season.enter(owner, sheet("Ash"))
    head, bundle = owner.get(f"{season.path}head/"), download(season.play(sheet("Oak")))
    for saved in (head, reply, head["hash"]):
        told(verify(bundle, head=saved, key=head["public_key"]), 0, "is record 4 of 9")
    told(verify(older, head=head), 1, "cut short")
    told(verify(bundle, head=head | {"length": 3}), 1, "signature is not valid")
    told(verify(download(Season(organiser, "vase")), head=head), 1, 'for the league "cup"')

    settings.SIGNING_KEY += "!"
    told(verify(download(season), key=head["public_key"]), 1, "not the one given")
    told(verify(download(season), head=head), 1, "another key")
    told(verify(download(season), head=head, key=owner.get("signing-key/")["public_key"]), 0, "record 4")


def test_reformatting_a_bundle_changes_nothing(organiser, verify):
    text = download(Season(organiser, stages=[{"points": [1, 0.5, 0]}]).play(sheet("樺"), sheet("Oak")))
    turned = json.loads(text, object_pairs_hook=lambda pairs: dict(pairs[::-1]), parse_int=float)
    assert verify(json.dumps(turned, indent=2).encode("utf-8-sig")) == verify(text)
    told(verify(text), 0, "Matches played again: 1.")


def test_a_file_of_another_kind_is_bad_input(organiser, verify):
    text = download(Season(organiser))
    for bundle, options, words in [
        ("no-such-file", {}, "Cannot read"),
        (text[:-50], {}, "cut short"),
        (b"\xff\x00\xfe", {}, "not JSON"),
        (b"[" * 100_000, {}, "not JSON"),
        ({"code": "no_such_league"}, {}, "not a bundle"),
        (json.loads(text) | {"format_version": 2}, {}, "format version 2"),
        (text, {"receipt": {"receipt": None}}, "not a receipt"),
        (text, {"head": [1]}, "not a head"),
        (text, {"key": "abc"}, "64 hexadecimal"),
    ]:
        told(verify(bundle, **options), 2, words)
    told(verify(json.loads(text) | {"stages": 7}), 1, "not as the service writes it")
