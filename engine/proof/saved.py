"""Holding a verified bundle to what a player saved. Each check says what it found, or raises `Mismatch`."""

from collections.abc import Sequence
from contextlib import suppress

from engine import digests
from engine.proof.differences import Mismatch, examining, show
from engine.proof.rebuilding import Sent, title_of
from engine.proof.signing import head_is_signed
from engine.proof.verifying import Verified
from engine.season.state import Season
from engine.sheets import with_visible_name
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError
from engine.values import Json


def check_head(verified: Verified, head: Json | str) -> str:
    where, trail = _("The saved head"), verified.bundle["trail"]
    with examining(where):
        if isinstance(head, dict):
            length = _place_signed(verified, head, where)
        elif not (length := next((record["number"] for record in trail if record["hash"] == head), 0)):
            message = _(
                "no record has it. The trail was rewritten, or the bundle is older or another league's."
            )
            raise Mismatch.of("head", where, message)
    message = _("The saved head is record %(length)d of %(total)d, and nothing up to it has been rewritten.")
    return message % {"length": length, "total": len(trail)}


def check_receipt(verified: Verified, saved: Json | str) -> str:
    where, season = _("The saved receipt"), verified.season
    with examining(where):
        receipt = saved if isinstance(saved, str) else saved["receipt"]
        signed_at = None if isinstance(saved, str) else _check_reply(verified, saved, where)
        sent = verified.rebuilt.receipts.get(receipt)
        if sent is None:
            message = _("it is not in the trail. It was dropped, or the bundle is older or another league's.")
            raise Mismatch.of("receipt", where, message)
        if signed_at not in (None, sent.record):
            raise Mismatch.of("receipt", where, _("its head is that of another record."))
        message = _("The saved receipt is trail record %(record)d: the sheet of %(name)s for %(stage)s.")
        name, stage = season.entries[sent.entry].name, _title(season, sent.stage, sent.matchday)
        found = message % {"record": sent.record, "name": name, "stage": stage}
        return " ".join([found, *_fate(verified, receipt, sent, saved, where)])


def check_receipts(verified: Verified, saved: Sequence[Json | str]) -> list[str]:
    """A sheet that was replaced fails, unless the one that took its place is among those saved."""
    told, receipts = [check_receipt(verified, each) for each in saved], verified.rebuilt.receipts
    held = [receipts[each if isinstance(each, str) else each["receipt"]] for each in saved]
    lasting = {(sent.stage, sent.matchday, sent.entry) for sent in held if not sent.replaced_in}
    for sent, story in zip(held, told, strict=True):
        if (sent.stage, sent.matchday, sent.entry) not in lasting:
            advice = _("If you replaced it yourself, give the receipt of the last sheet that you sent too.")
            raise Mismatch.of("receipt", _("A replaced sheet"), f"{story} {advice}")
    return told


def _check_reply(verified: Verified, reply: Json, where: str) -> int:
    given = {key: reply[key] for key in ("league", "stage", "salt", "sheet")}
    if digests.receipt(entry=reply["id"], **given) != reply["receipt"]:
        message = _("its sheet and salt do not give its receipt, so the file is not as the server sent it.")
        raise Mismatch.of("receipt", where, message)
    return _place_signed(verified, reply["head"], where)


def _place_signed(verified: Verified, head: Json, where: str) -> int:
    trail, ours, length = verified.bundle["trail"], verified.bundle["head"], int(head["length"])
    if not head_is_signed(head):
        fault = _("its signature is not valid, so the file is not as the server sent it.")
    elif head["league"] != ours["league"]:
        fault = _("it is for the league %(league)s, and the bundle is not.")
    elif head["public_key"] != ours["public_key"] and not verified.key_known:
        fault = _(
            "it is signed with another key than the bundle. If the server has a new one, give it as --key."
        )
    elif length > len(trail):
        fault = _(
            "it vouches for %(length)d records, and the bundle has %(total)d. "
            "Unless the bundle is the older of the two, the trail was cut short."
        )
    elif trail[length - 1]["hash"] != head["hash"]:
        fault = _("the server signed another hash for record %(length)d, so the trail was rewritten.")
    else:
        return length
    values = {"league": show(head["league"]), "length": length, "total": len(trail)}
    raise Mismatch.of("head", where, fault % values)


def _title(season: Season, number: int, matchday: int) -> str:
    if number > len(season.stages):
        return _("Stage %(number)d") % {"number": number}
    stage = season.stage(number)
    if not stage.plan.rounds_per_matchday:
        return title_of(stage)
    return _("%(stage)s, matchday %(number)d") % {"stage": title_of(stage), "number": matchday}


def _fate(verified: Verified, receipt: str, sent: Sent, saved: Json | str, where: str) -> list[str]:
    if sent.stage > len(verified.season.stages):
        return [_("That stage was removed before it locked, so it stays sealed.")]
    stage, told = verified.season.stage(sent.stage), []
    day = stage.matchdays[sent.matchday]
    if isinstance(saved, dict) and _was_legal(verified, receipt, saved["sheet"]):
        raise Mismatch.of("legality", where, _("its sheet was made to sit out as illegal, but it was legal."))
    if any(place.receipt == receipt for void in stage.voids for place in void.places.values()):
        told.append(_("It was revealed, and stood in a lineup when a lock was voided."))
    if sent.replaced_in:
        message = _("It was replaced at %(at)s by account %(actor)s (record %(number)d), and never played.")
        if told:
            message = _("It was replaced at %(at)s by account %(actor)s (record %(number)d).")
        return [*told, message % verified.bundle["trail"][sent.replaced_in - 1]]
    if sent.matchday > stage.last_locked:
        if told:
            return [*told, _("It is still the entry's latest sheet.")]
        if stage.state == "cancelled":
            return [_("The league was cancelled before that stage locked, so it stays sealed.")]
        if stage.state == "finished":
            return [_("The stage finished before that matchday, so it stays sealed.")]
        return [_("It is the entry's latest sheet, and is sealed until that stage locks.")]
    if played := _appearances(verified, receipt, sent):
        return [*told, *played]
    reason = (day.absences | day.unexpected)[sent.entry]
    message = _("It then sat out (%(reason)s).") if told else _("It sat out (%(reason)s), and stays sealed.")
    return [*told, message % {"reason": reason}]


def _was_legal(verified: Verified, receipt: str, sheet: Json) -> bool:
    """Its owner has the sheet, and so can check what an outsider must take on trust."""
    for unproven, game, rules, history in verified.rebuilt.unproven:
        if unproven == receipt:
            with suppress(InputError):
                read = game.read_to_admit(with_visible_name(sheet), rules)
                game.admit(read, history, rules, verified.season.growth)
                return True
    return False


def _appearances(verified: Verified, receipt: str, sent: Sent) -> list[str]:
    season, told = verified.season, []
    submitted = next(
        (each["sheet"] for each in verified.bundle["sheets"] if each["receipt"] == receipt), None
    )
    for stage in season.stages:
        for place in stage.places.get(sent.entry, ()):
            if place.receipt != receipt:
                continue
            if sent.entry not in stage.seats:
                message = _("It played in %(stage)s, which a ruling then had replayed without it.")
            elif place.matchday > stage.last_played:
                message = _("It is in the lineup of %(stage)s, which is being played.")
            elif place.sheet == submitted:
                message = _("It played unchanged in %(stage)s.")
            elif season.game_of(stage).has_wear:
                message = _("It played in %(stage)s, unchanged but for its breakdowns.")
            else:
                message = _("It played in %(stage)s, with only its levels raised automatically.")
            told.append(message % {"stage": _title(season, stage.number, place.matchday)})
    return told
