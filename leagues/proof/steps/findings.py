"""What a re-verification can find. A report stores codes and values, and is worded when it is read."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from engine.game import Json
from engine.remarks import InputError
from leagues.proof.models import Reverification

TOO_LONG = "match_too_long"
DAMAGE = (LookupError, TypeError, ValueError, AttributeError, InputError)
"""What reading a row raises if it is not even of the right shape."""

_MESSAGES = {
    "record_missing": _("Trail record %(record)s is missing."),
    "record_altered": _("Trail record %(record)s does not match its hash."),
    "chain_broken": _("Trail record %(record)s does not follow from the one before it."),
    "head_differs": _("The trail's head is not the hash of its last record, %(record)s."),
    "rules_differ": _("The stage's rules or their version are not those that the trail recorded."),
    "lineup_differs": _("Seed %(seed)s is not the entry and receipt that the trail recorded."),
    "place_differs": _("The '%(what)s' of entry %(entry)s is not what the trail and the seeds give."),
    "submission_differs": _("A submission of entry %(entry)s is not as trail record %(record)s has it."),
    "ruling_differs": _("Ruling %(ruling)s is not as the trail recorded it."),
    "disqualification_differs": _(
        "The disqualification of '%(name)s' from the league is not what the rulings give."
    ),
    "receipt_differs": _("The submission of '%(name)s' does not match its receipt."),
    "receipt_not_last": _("'%(name)s' did not play the last submission that the trail holds for it."),
    "sheet_differs": _("The sheet of '%(name)s' in the lineup is not the one that it submitted."),
    "levels_differ": _("The automatic levels of '%(name)s' are not those that it had earned."),
    "breakdowns_differ": _("The breakdowns of '%(name)s' are not those that the dice gave."),
    "dice_differ": _("The stage's dice do not follow from the commitment and the receipts in the trail."),
    "standing_differs": _("Row %(position)s of the standings is not what the matches give."),
    "verdict_differs": _("The verdict on match %(match)s is not what the rulings give."),
    "summary_differs": _("The stage's '%(what)s' is not what its matches and rulings give."),
    "fingerprint_differs": _(
        "The stage no longer matches the '%(part)s' part of its fingerprint in the trail."
    ),
    "use_count_differs": _("The use count of '%(label)s' for '%(name)s' is not what its matches give."),
    "match_missing": _("Match %(match)s is missing."),
    "result_differs": _("The referee gives match %(match)s another result."),
    "unreadable": _("What is stored is too damaged to check the %(step)s: %(error)s"),
    "match_unreadable": _("Match %(match)s names a sheet or a generation that cannot be read."),
    TOO_LONG: _("Match %(match)s sets off too many strikes for the referee, so it was not checked."),
}


@dataclass(frozen=True)
class Chunk:
    """One message's work. `position` is how far its step has come."""

    findings: list[Json]
    position: int
    ends_step: bool

    @classmethod
    def whole(cls, findings: Iterable[Json]) -> "Chunk":
        return cls(list(findings), 0, ends_step=True)


def finding(code: str, *, stored: object = None, expected: object = None, **where: object) -> Json:
    """Never give it a sheet: a tampered row could point at a sealed one."""
    return {"code": code, "where": where, "stored": stored, "expected": expected}


def message_of(found: Json) -> str:
    where = dict(found["where"])
    if "step" in where:
        where["step"] = Reverification.Step(where["step"]).label.lower()
    return str(_MESSAGES[found["code"]] % where)
