"""Drawing a lineup again, from the trail's receipts and the sheets that a bundle reveals."""

from collections.abc import Mapping
from typing import Any

from engine import digests, lineup
from engine.game import AnyGame, Json
from engine.i18n import gettext as _
from engine.playing import Ending
from engine.proof.findings import Mismatch, require_same
from engine.proof.league import League, Place, Stage
from engine.redrawing import AtLock, LaterStage, redraw
from engine.remarks import InputError
from engine.sheets import with_visible_name


def draw(league: League, stage: Stage, sheets: Mapping[str, Json], locked: Json) -> None:
    """Fill in the places and absences of `stage`, and hold the `locked` record to them."""
    game, plan, earlier = league.game(stage.versions[0]), stage.plan, league.stages[: stage.number - 1]
    rules, growth, histories = lineup.load_rules(game, stage.rules or {}), league.growth, league.histories()
    qualified, table = lineup.Qualifiers({}, []), earlier[-1].table if earlier else {}
    if earlier:
        qualified = lineup.who_qualifies(plan, earlier[-1].finish, league.active)
    appearances = ((each.number, place.entry_id) for each in earlier for place in each.lineup)
    cut = lineup.left_behind([each.plan for each in earlier], appearances)
    last_played = {entry: place.receipt for each in earlier for entry, place in each.places.items()}
    said_to_play = {each["entry"]: each["receipt"] for each in locked["lineup"]}

    for key, entry in sorted(league.entries.items()):
        receipt, where = stage.sent.get(key), f"{stage.title}, {entry.name}"
        reason = lineup.why_absent(
            plan,
            ineligible=entry.ineligible,
            qualified=key in qualified.entries,
            cut=key in cut,
            sent=receipt is not None,
            has_played=bool(histories[key]),
        )
        if not reason and receipt and key not in said_to_play and receipt not in sheets:
            reason = lineup.ILLEGAL_SHEET  # The sheet stays sealed, so this is the operator's word.
            stage.unproven[key] = histories[key]
        if not reason:
            rightful = receipt or last_played[key]
            if said_to_play.get(key, rightful) != rightful:
                message = _("the lineup has receipt %(found)s, but the sheet due to play has %(due)s.")
                raise Mismatch("receipt", where, message % {"found": said_to_play[key], "due": rightful})
            try:
                sent = _submitted(league, game, rules, sheets, receipt, where) if receipt else None
                sheet = game.write_sheet(lineup.sheet_to_play(game, sent, histories[key], rules, growth))
            except InputError as error:
                if key in said_to_play:
                    message = _("its sheet played, but is not legal. %(problems)s") % {"problems": error}
                    raise Mismatch("legality", where, message) from None
                reason = lineup.ILLEGAL_SHEET
            else:
                stage.places[key] = Place(key, entry.name, rightful, receipt is None, sheet)
        if reason:
            is_listed = lineup.is_listed_as_absent(plan, reason, sent=bool(receipt), before=table.get(key))
            (stage.absences if is_listed and entry.holds_name else stage.unlisted)[key] = reason

    owners = {entry: league.entries[entry].owner_in(stage.number) for entry in stage.places}
    stage.seat(lineup.seating(plan, owners, qualified, stage.settings["seeds"]))
    seating = {place.entry_id: place.origin for place in stage.lineup}
    stage.at_lock = AtLock(seating, seating.keys() & table, stage.absences)
    check_recorded(league, stage, locked["lineup"])
    absent = [{"entry": entry, "reason": reason} for entry, reason in stage.absences.items()]
    require_same("lineup", _("%(stage)s, absences") % {"stage": stage.title}, locked["absent"], absent)


def follow_ruling(league: League, stage: Stage, before: Ending[Place]) -> bool:
    """Follow a ruling on the stage `before`. False if it changes nothing here."""
    game = league.game(stage.versions[-1])
    later = LaterStage(
        game=game,
        rules=lineup.load_rules(game, stage.rules or {}),
        growth=league.growth,
        plan=stage.plan,
        listed=stage.settings["seeds"],
        lock=stage.at_lock,
        placed=stage.places,
        seated={place.entry_id: place.origin for place in stage.lineup},
    )
    redrawn = redraw(
        later,
        before,
        active=league.active,
        disqualified=league.disqualified,
        numbers=lineup.entry_numbers(league.entries),
        owner_of=lambda entry: league.entries[entry].owner_in(stage.number),
    )
    if redrawn is None:
        return False
    for last in before.lineup.places:
        if sheet := redrawn.brought.get(last.entry_id):
            stage.places[last.entry_id] = Place(last.entry_id, last.name, last.receipt, True, sheet)
    stage.seat(redrawn.seats)
    stage.absent_since = list(redrawn.illegal)
    return True


def check_recorded(league: League, stage: Stage, recorded: Any) -> None:
    drawn = [{"entry": place.entry_id, "receipt": place.receipt} for place in stage.lineup]
    where = _("%(stage)s, the trail's lineup") % {"stage": stage.title}
    require_same("lineup", where, recorded, drawn, stage.names)


def _submitted(
    league: League, game: AnyGame, rules: Any, sheets: Mapping[str, Json], receipt: str, where: str
) -> Any:
    if receipt not in sheets:
        message = _("the bundle does not reveal the sheet of receipt %(receipt)s.")
        raise Mismatch("receipt", where, message % {"receipt": receipt})
    sent, salt, written = league.receipts[receipt], sheets[receipt]["salt"], sheets[receipt]["sheet"]
    slug = league.settings["slug"]
    if digests.receipt(league=slug, stage=sent.stage, entry=sent.entry, salt=salt, sheet=written) != receipt:
        message = _(
            "its sheet and salt do not give the receipt in trail record %(record)d, so one was changed."
        )
        raise Mismatch("sheet", where, message % {"record": sent.record})
    # Reading makes the checks that admitting does not, such as what a line may name.
    readable = with_visible_name(written)
    require_same("sheet", where, readable, game.write_sheet(game.read_to_admit(readable, rules)))
    return game.load_sheet(written)
