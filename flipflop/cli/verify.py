"""`flipflop verify`. It needs no database or network."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from engine.text.remarks import MalformedError, Remark
from flipflop.cli.files import naming, read_bytes
from leagues.errors import invalid

if TYPE_CHECKING:
    from engine.proof.repeats import Replayed
    from engine.proof.verifying import Verified
    from engine.values import Json

_Read = TypeVar("_Read")


def verify(
    bundle: Annotated[Path, typer.Argument(help=N_("A league's bundle; - is standard input."))],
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
    try:
        content = _read(reading.read_bundle if receipts or heads else reading.read_any_bundle, bundle)
        if content["format"] == REPEAT_FORMAT:
            replayed = repeats.verify_repeat(content, key=key, announce=_compiling)
            told = [*_repeat_summary(replayed, content["head"], key_known=key is not None)]
        else:
            verified = verifying.verify(content, key=key, announce=_compiling)
            told = [*_summary(verified), *(saved.check_head(verified, each) for each in heads)]
            told += saved.check_receipts(verified, receipts)
    except Mismatch as mismatch:
        differences = mismatch.differences
        _say(_("FAILED. %(finding)s") % {"finding": mismatch})
        for difference in differences.kept[1:]:
            _say(str(difference))
        if unlisted := len(differences) - len(differences.kept):
            _say(_("More differences of those kinds: %(count)d.") % {"count": unlisted})
        raise typer.Exit(1) from None
    except Unsupported as error:
        raise MalformedError([Remark("unsupported", _printable(str(error)))]) from None
    except MemoryError:
        message = _("There is not enough memory to check this bundle.")
        raise MalformedError([Remark("too_large", message)]) from None
    for line in told:
        _say(line)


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


def _say(line: str) -> None:
    typer.echo(_printable(line))


def _printable(text: str) -> str:
    """A bundle comes from a stranger, and a terminal would obey its control characters."""
    return "".join(c if c.isprintable() else " " if c.isspace() else ascii(c)[1:-1] for c in text)


@contextmanager
def _compiling() -> Iterator[None]:
    typer.echo(_("Compiling the match kernel. This happens once, and takes up to a minute."), err=True)
    yield
