"""`flipflop verify`. It needs no database, and no network but to fetch a bundle."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import MalformedError, Remark
from flipflop.cli.files import naming, read_bytes
from flipflop.cli.output import printable, say
from flipflop.cli.remembered import connected, kept_receipts, receipts_folder
from leagues.errors import invalid

if TYPE_CHECKING:
    from engine.proof.repeats import Replayed
    from engine.proof.verifying import Verified
    from engine.values import Json

_Read = TypeVar("_Read")


def verify(
    bundle: Annotated[
        str, typer.Argument(help=N_("A league's address, or its bundle; - is standard input."))
    ],
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help=N_("The saved reply to a submission, or its receipt.")),
    ] = None,
    head: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help=N_("A saved head of the trail, or its hash."))
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="HEX", help=N_("The server's public key, as you know it from elsewhere.")),
    ] = None,
) -> None:
    from engine.proof import reading, repeats, saved, verifying
    from engine.proof.differences import Mismatch, Unsupported
    from engine.proof.writing import REPEAT_FORMAT

    if key is not None and not (key := reading.as_hash(key)):
        raise invalid("bad_key", _("--key takes a public key, which is 64 hexadecimal digits."))
    receipts = [reading.as_hash(each) or _read(reading.read_receipt, Path(each)) for each in receipt or ()]
    heads = [reading.as_hash(each) or _read(reading.read_head, Path(each)) for each in head or ()]
    kept: list[Json] = []
    try:
        if bundle.lower().startswith(("http://", "https://")):
            content, kept = _fetched(bundle)
        else:
            content = _read(
                reading.read_bundle if receipts or heads else reading.read_any_bundle, Path(bundle)
            )
            kept = _kept_for(content)
        given = {each if isinstance(each, str) else each["receipt"] for each in receipts}
        receipts += [each for each in kept if each["receipt"] not in given]
        if content["format"] == REPEAT_FORMAT:
            replayed = repeats.verify_repeat(content, key=key, announce=_compiling)
            told = [*_repeat_summary(replayed, content["head"], key_known=key is not None)]
        else:
            verified = verifying.verify(content, key=key, announce=_compiling)
            told = [*_summary(verified), *(saved.check_head(verified, each) for each in heads)]
            told += saved.check_receipts(verified, receipts)
    except Mismatch as mismatch:
        differences = mismatch.differences
        say(_("FAILED. %(finding)s") % {"finding": mismatch})
        for difference in differences.kept[1:]:
            say(str(difference))
        if unlisted := len(differences) - len(differences.kept):
            say(_("More differences of those kinds: %(count)d.") % {"count": unlisted})
        if kept and differences.kept[0].code in ("head", "receipt"):
            message = _("Your kept receipts are under %(path)s. Remove any of a deleted league of this slug.")
            say(message % {"path": receipts_folder()})
        raise typer.Exit(1) from None
    except Unsupported as error:
        raise MalformedError([Remark("unsupported", printable(str(error)))]) from None
    except MemoryError:
        message = _("There is not enough memory to check this bundle.")
        raise MalformedError([Remark("too_large", message)]) from None
    for line in told:
        say(line)


def _fetched(address: str) -> "tuple[Json, list[Json]]":
    """The league's bundle, and every receipt that is kept for it, whatever the bundle says of itself."""
    from engine.proof.reading import read_bundle

    if not (slug := re.search(r"/leagues/([-\w]+)", address, re.ASCII)):
        raise invalid(
            "not_a_league", _("Give a league's address, such as https://league.example.org/leagues/club/.")
        )
    with connected(address) as client:
        kept = _receipts_in(kept_receipts(slug[1], client.server))  # First, so that none is newer.
        return read_bundle(client.download(f"leagues/{slug[1]}/bundle/")), kept


def _kept_for(content: "Json") -> "list[Json]":
    """A file names no server, and may be older than a receipt."""
    head = content.get("head")
    if not (
        isinstance(head, dict) and isinstance(head.get("league"), str) and isinstance(head.get("length"), int)
    ):
        return []
    kept = _receipts_in(kept_receipts(head["league"]))
    same_key = (each for each in kept if each["head"]["public_key"] == head.get("public_key"))
    return [each for each in same_key if each["head"]["length"] <= head["length"]]


def _receipts_in(paths: list[Path]) -> "list[Json]":
    from engine.proof.reading import read_receipt

    replies = [reply for path in paths if isinstance(reply := _read(read_receipt, path), dict)]
    return sorted(replies, key=lambda reply: reply["head"]["length"])


def _read(reader: Callable[[bytes], _Read], path: Path) -> _Read:
    data = read_bytes(path)
    with naming(path):
        return reader(data)


def _summary(verified: "Verified") -> Iterator[str]:
    season, head = verified.season, verified.bundle["head"]
    message = _(
        "Verified '%(league)s'. Trail records: %(length)d. Finished stages: %(finished)d of %(stages)d. "
        "Matches played again: %(matches)d."
    )
    yield message % (
        head | {"finished": len(season.finished), "stages": len(season.stages), "matches": verified.matches}
    )
    yield _signed(head, key_known=verified.key_known)
    yield from verified.about_the_dice()
    yield from verified.taken_on_trust()


def _repeat_summary(replayed: "Replayed", head: "Json", *, key_known: bool) -> Iterator[str]:
    message = _("Verified stage %(stage)d of '%(league)s'. Matches played again: %(matches)d.")
    yield message % (head | {"stage": replayed.stage.number, "matches": len(replayed.ending.played)})
    yield _("Its fingerprint is %(fingerprint)s.") % {"fingerprint": replayed.fingerprint}
    yield _signed(head, key_known=key_known)
    yield _(
        "Who held the hill before it, and their levels, are taken on trust. The league's bundle proves them."
    )


def _signed(head: "Json", *, key_known: bool) -> str:
    if key_known:
        return _("It is signed with the key given.")
    return _("It is signed with the key %(public_key)s. Check that this is the server's.") % head


@contextmanager
def _compiling() -> Iterator[None]:
    typer.echo(_("Compiling the match kernel. This happens once, and takes up to a minute."), err=True)
    yield
