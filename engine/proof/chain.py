"""Checking that a trail's records hash into one chain, which ends at the signed head."""

from engine import digests
from engine.game import Json
from engine.i18n import gettext as _
from engine.proof.findings import Mismatch, examining, show
from engine.proof.signing import head_is_signed


def record_name(number: int, record: Json) -> str:
    return _("Trail record %(number)d (%(action)s)") % {"number": number, "action": record["action"]}


def check_chain(trail: list[Json], head: Json) -> None:
    previous = digests.EMPTY_TRAIL
    for number, record in enumerate(trail, start=1):
        with examining(_("Trail record %(number)d") % {"number": number}):
            if fault := _fault(number, record, previous):
                raise Mismatch("trail", record_name(number, record), fault)
            previous = record["hash"]
    if (head["length"], head["hash"]) != (len(trail), previous):
        message = _("it ends at record %(length)d, %(hash)s, but its head names record %(said)s, %(other)s.")
        values = {"length": len(trail), "hash": previous, "said": head["length"], "other": head["hash"]}
        raise Mismatch("trail", _("The trail"), message % values)
    if not head_is_signed(head):
        raise Mismatch("signature", _("The trail's head"), _("its signature is not valid."))


def _fault(number: int, record: Json, previous: str) -> str | None:
    if record["number"] != number:
        message = _("it is numbered %(said)s, so a record was dropped, added or moved.")
        return message % {"said": show(record["number"])}
    if record["previous"] != previous:
        return _("it does not follow from the record before it, so one of the two was changed.")
    if record["hash"] != digests.link(**{key: value for key, value in record.items() if key != "hash"}):
        return _("its content does not give its hash, so it was changed.")
    return None
