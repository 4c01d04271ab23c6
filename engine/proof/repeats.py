"""Verifying one repeat of a hill by itself, from its own part of the trail.

It takes on trust who held the hill before, and what their sheets had earned. The league's bundle proves that.
"""

from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine import digests
from engine.games import get_game
from engine.proof.chain import checked_records
from engine.proof.differences import Difference, Differences, Mismatch, examining
from engine.proof.fingerprints import fingerprint_of, fingerprint_record
from engine.proof.key_names import within
from engine.proof.rebuilding import names_in, supported, title_of
from engine.proof.stated import stated_stage
from engine.proof.verifying import check_file, compare_ending, match_differs, stored_matches
from engine.proof.writing import match_rows
from engine.results import Pairs, Results
from engine.season import dice
from engine.season.lineup import lineup_record
from engine.season.play import Ending, Lineup, take_ending, work_out
from engine.season.state import Season, Stage
from engine.sheets import with_visible_name
from engine.stages import load_plan
from engine.stages.plan import FIRST_METHOD
from engine.text.i18n import gettext as _
from engine.values import Announce, Json


@dataclass(frozen=True)
class Replayed:
    stage: Stage
    ending: Ending
    fingerprint: str


def verify_repeat(bundle: Json, *, key: str | None = None, announce: Announce = nullcontext) -> Replayed:
    """Check one that was read from a file. Raises `Mismatch` with all that differs, or `Unsupported`."""
    return check_file(bundle, key, partial(check_repeat, announce=announce))


def check_repeat(content: Json, announce: Announce = nullcontext) -> tuple[Differences, Replayed | None]:
    """Return all that differs, and the repeat as it plays again unless it could not be."""
    differences = Differences()
    try:
        with examining(_("The bundle")):
            return differences, _Check(content, differences).run(announce)
    except Mismatch as mismatch:
        differences.extend(mismatch.differences)
        return differences, None


class _Check:
    def __init__(self, content: Json, differences: Differences) -> None:
        trail, [stored] = list(content["trail"]), content["stages"]
        before = trail[0]["previous"], trail[0]["number"] - 1
        self._records = list(checked_records(trail, content["head"], differences, *before))
        lists = ("lineup", "rulings", "verdicts", "use_counts", "standings")
        self._stored, self._differences = stored | {key: list(stored[key]) for key in lists}, differences
        self._sheets = {each["receipt"]: each for each in content["sheets"]}
        supported(get_game, content["game"], stored["rules_versions"][-1])
        supported(load_plan, {"method": stored["plan_settings"].get("method", FIRST_METHOD)})
        self._stage = stated_stage(self._stored, {key: each["stage"] for key, each in self._sheets.items()})
        self._season = Season({"slug": content["head"]["league"], "game": content["game"]}, [self._stage])

    def run(self, announce: Announce) -> Replayed:
        stage = self._stage
        locked = self._last("stage.locked")
        self._check_lineup(locked)
        self._check_sheets()
        self._check_dice(locked["details"])
        ending = self._play(announce)
        fingerprint = fingerprint_of(ending)
        recorded = self._last("stage.fingerprinted")["details"]
        self._compare("fingerprint", recorded, fingerprint_record(stage, fingerprint))
        return Replayed(stage, ending, fingerprint["fingerprint"])

    def _own(self, *actions: str) -> list[Json]:
        number = self._stage.number
        return [r for r in self._records if r["action"] in actions and r["details"]["stage"] == number]

    def _last(self, *actions: str) -> Json:
        if records := self._own(*actions):
            return records[-1]
        raise Mismatch.of(
            "trail", _("The trail"), _("a '%(action)s' record is due here.") % {"action": actions[0]}
        )

    def _compare(self, code: str, stored: object, derived: object) -> None:
        where = within(title_of(self._stage), code)
        self._differences.compare(code, where, stored, derived, stage=self._stage.number)

    def _check_lineup(self, locked: Json) -> None:
        """It is the trail's, and each entry's last sheet was in the lock's unless the trail says why not."""
        recorded = self._last("stage.locked", "stage.replayed")["details"]["lineup"]
        self._compare("lineup", lineup_record(self._stage), recorded)
        left = [each for each in self._records if each["action"] in ("entry.withdrawn", "entry.rejected")]
        excused = {each["entry"] for each in (*locked["details"]["absent"], *(r["details"] for r in left))}
        played = {each["entry"]: each["receipt"] for each in locked["details"]["lineup"]}
        sent = {each["details"]["entry"]: each["details"]["receipt"] for each in self._own("sheet.submitted")}
        due = {entry: receipt for entry, receipt in sent.items() if entry in played or entry not in excused}
        self._compare("receipt", [played.get(entry) for entry in due], list(due.values()))

    def _check_sheets(self) -> None:
        """Each is legal, and is the one that its receipt sealed but for its levels or breakdowns."""
        stage, season = self._stage, self._season
        game, rules = season.game_of(stage), season.rules_of(stage)
        for entry, place in stage.lineup(1).items():
            sent = {key: self._sheets[place.receipt][key] for key in ("stage", "salt", "sheet")}
            game.read_sheet(with_visible_name(sent["sheet"]), rules)
            changes = game.second_opinion.levellings(*map(game.load_sheet, (sent["sheet"], place.sheet)))
            receipt = digests.receipt(league=season.settings["slug"], entry=entry, **sent)
            if changes is None or receipt != place.receipt:
                where, about = f"{title_of(stage)}, {place.name}", {"stage": stage.number, "entry": entry}
                what = _("the sheet that played is not the one that its receipt sealed.")
                self._differences.add(Difference("sheet", where, what, about))

    def _check_dice(self, locked: Json) -> None:
        stage = self._stage
        if not self._season.game_of(stage).has_dice:
            return
        opened, secret = self._last("stage.opened")["details"]["dice"], locked["dice"]["secret"]
        self._compare("dice", opened, dice.at_opening(secret, opened["stated_seed"]))
        receipts = [each["receipt"] for each in locked["lineup"]]
        self._compare(
            "dice", stage.today.dice, dice.at_lock(secret, opened["stated_seed"], stage.number, receipts)
        )

    def _play(self, announce: Announce) -> Ending:
        """Play its matches since any replay. Working out their table shows that none is missing."""
        stage, lineup = self._stage, Lineup(self._season, self._stage)
        rows = list(stored_matches(self._stored["matches"]))[stage.before_replay :]
        entrant = {entry: index for index, entry in enumerate(lineup.entries)}
        table = np.array([[*row[1:4], entrant[row[4]], entrant[row[5]]] for row in rows], np.int32)
        lineup.warm_up(announce)
        pairs = Pairs.from_table(table.reshape(-1, 5))
        played = Results(pairs, *lineup.play(pairs))
        results = match_rows(np.column_stack([played.scores, played.lengths]))
        for number, (row, result) in enumerate(zip(rows, results, strict=True), stage.before_replay + 1):
            if row[6:] != result:
                self._differences.add(match_differs(stage, names_in(stage), number, row, row[:6] + result))
        ending = work_out(lineup, played, stage.rulings)
        if len(stage.versions) == 1:  # After a ruling it keeps the uses of matches that no longer stand.
            for place in stage.lineup(1).values():
                place.tallies = ()
        take_ending(stage, ending)
        compare_ending(self._differences, stage, ending, self._stored)
        return ending
