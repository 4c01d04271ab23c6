"""Checking that a trail's records hash into one chain, which ends at the signed head."""

from collections.abc import Iterable, Iterator

from engine import digests
from engine.proof.differences import Difference, Differences, examining, show
from engine.proof.signing import head_is_signed
from engine.text.i18n import gettext as _
from engine.values import Json


def record_name(record: Json) -> str:
    return _("Trail record %(number)d (%(action)s)") % record


def checked_records(
    trail: Iterable[Json],
    head: Json,
    differences: Differences,
    previous: str = digests.EMPTY_TRAIL,
    length: int = 0,
) -> Iterator[Json]:
    """Yield each record once it has been held to its hash, and to the record before. The head comes last.

    For a part of a trail, `previous` and `length` are the hash and number of the record before it.
    """
    for record in trail:
        length += 1
        with examining(_("Trail record %(number)d") % {"number": length}):
            if fault := _fault(length, record, previous):
                where = record_name(record | {"number": length})
                differences.add(Difference("trail", where, fault, {"record": length}))
            previous, length = record["hash"], int(record["number"])
        yield record
    if (head["length"], head["hash"]) != (length, previous):
        message = _("it ends at record %(length)d, %(hash)s, but its head names record %(said)s, %(other)s.")
        values = {"length": length, "hash": previous, "said": head["length"], "other": head["hash"]}
        differences.add(Difference("trail", _("The trail"), message % values))
    if not head_is_signed(head):
        differences.add(Difference("signature", _("The trail's head"), _("its signature is not valid.")))


def _fault(number: int, record: Json, previous: str) -> str | None:
    if record["number"] != number:
        message = _("it is numbered %(said)s, so a record was dropped, added or moved.")
        return message % {"said": show(record["number"])}
    if record["previous"] != previous:
        return _("it does not follow from the record before it, so one of the two was changed.")
    if record["hash"] != digests.link(**{key: value for key, value in record.items() if key != "hash"}):
        return _("its content does not give its hash, so it was changed.")
    return None
