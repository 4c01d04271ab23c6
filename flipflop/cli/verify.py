"""`flipflop verify`. It needs no database or network."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from engine.i18n import gettext as _
from engine.proof import reading, saved, verifying
from engine.proof.findings import Mismatch, Unsupported
from engine.remarks import MalformedError, Remark
from flipflop.cli.language import in_the_locales_language


@in_the_locales_language()
def verify(
    bundle: Annotated[str, typer.Argument(help="A league's bundle; - reads standard input.")],
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="The saved reply to a submission, or its receipt."),
    ] = None,
    head: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A saved head of the trail, or its hash.")
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="HEX", help="The server's public key, as you know it from elsewhere."),
    ] = None,
) -> None:
    """Check a bundle: play every match again, and name the first thing that differs."""
    if key is not None and not (key := reading.as_hash(key)):
        raise typer.BadParameter("a public key is 64 hexadecimal digits.", param_hint="--key")
    receipts = [reading.as_hash(each) or reading.read_receipt(_read(each)) for each in receipt or ()]
    heads = [reading.as_hash(each) or reading.read_head(_read(each)) for each in head or ()]
    try:
        verified = verifying.verify(reading.read_bundle(_read(bundle)), key=key, announce=_compiling)
        told = [saved.check_head(verified, each) for each in heads]
        told += saved.check_receipts(verified, receipts)
    except Mismatch as mismatch:
        _say(_("FAILED. %(finding)s") % {"finding": mismatch})
        raise typer.Exit(1) from None
    except Unsupported as error:
        raise MalformedError([Remark("unsupported", _printable(str(error)))]) from None
    except MemoryError:
        message = _("There is not enough memory to check this bundle.")
        raise MalformedError([Remark("too_large", message)]) from None
    for line in [*_summary(verified), *told]:
        _say(line)


def _summary(verified: verifying.Verified) -> Iterator[str]:
    books, head = verified.books, verified.bundle["head"]
    message = _(
        "Verified '%(league)s'. Trail records: %(length)d. Finished stages: %(finished)d of %(stages)d. "
        "Matches played again: %(matches)d."
    )
    yield message % (
        head | {"finished": len(books.finished), "stages": len(books.stages), "matches": verified.matches}
    )
    if verified.key_known:
        yield _("It is signed with the key given.")
    else:
        yield _("It is signed with the key %(public_key)s. Check that this is the server's.") % head
    yield from verified.about_the_dice()
    yield from verified.taken_on_trust()


def _read(path: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    except OSError as error:
        message = _("Cannot read %(path)s: %(reason)s.") % {"path": path, "reason": error.strerror}
        raise MalformedError([Remark("unreadable_file", message)]) from None


def _say(line: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    typer.echo(_printable(line).encode(encoding, "backslashreplace").decode(encoding))


def _printable(text: str) -> str:
    """A bundle comes from a stranger, and a terminal would obey its control characters."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


@contextmanager
def _compiling() -> Iterator[None]:
    typer.echo(_("Compiling the match kernel. This happens once, and takes up to a minute."), err=True)
    yield
