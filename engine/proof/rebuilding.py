"""Going through a trail in order, and doing again whatever each record says that the service did."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from engine import digests
from engine.game import AnyGame
from engine.games import get_game
from engine.proof.chain import record_name
from engine.proof.differences import Difference, Differences, Mismatch, Unsupported, examining
from engine.proof.fingerprints import fingerprint_of, fingerprint_record
from engine.proof.key_names import within
from engine.proof.reading import as_hash
from engine.results import Results
from engine.season import dice
from engine.season.lineup import lock, lock_record, sheet_to_play
from engine.season.mending import add_stage, remove_stage, rulings_in_the_way, void_lock
from engine.season.play import Ending, Lineup, champions, end_matchday, overall_table, play_on, work_out
from engine.season.repairs import CannotReplay, apply_ruling
from engine.season.rulings import in_force
from engine.season.state import (
    FIXED_SETTINGS,
    ILLEGAL_SHEET,
    TIMES,
    Entry,
    History,
    Season,
    Stage,
    default_name,
)
from engine.sheets import with_visible_name
from engine.stages import join_results, load_plan, no_results
from engine.stages.plan import FIRST_METHOD
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, InputError
from engine.values import Announce, Json

_NEVER_ALONE = ("league.created", "stage.fingerprinted", "stage.repaired", "stage.replayed")


@dataclass
class Sent:
    """A submission, of which the trail holds only the receipt."""

    record: int
    stage: int
    matchday: int
    entry: int
    replaces: str | None
    replaced_in: int | None = None


class Unproven(NamedTuple):
    """A sealed sheet that a lock is said to have found illegal, and what it was judged by."""

    receipt: str
    game: AnyGame
    rules: Any
    history: History


def title_of(stage: Stage) -> str:
    if stage.settings["name"] == default_name(stage.number):
        return _("Stage %(number)d") % {"number": stage.number}
    return _("Stage %(number)d (%(name)s)") % {"number": stage.number, "name": stage.settings["name"]}


def names_in(stage: Stage) -> dict[int, str]:
    return {entry: places[-1].name for entry, places in stage.places.items()}


class Rebuilder:
    """Builds a season from its trail and its revealed sheets alone, so each lock sees things as they stood.

    A record that disagrees with the season is added to `differences`. One that cannot have happened raises
    `Mismatch`, since nothing after it can be trusted. `on_play` is given each run of new matches.
    """

    def __init__(
        self,
        records: Iterator[Json],
        sheets: Mapping[str, Json],
        differences: Differences,
        on_play: Callable[[Stage, Results], None],
        announce: Announce,
    ) -> None:
        self._records, self._sheets, self._differences = records, sheets, differences
        self._on_play, self._announce = on_play, announce
        self._where, self._number = _("The trail"), 0
        self.receipts: dict[str, Sent] = {}
        self.rejected_for: dict[int, str] = {}
        self.reasons: dict[tuple[int, int], str] = {}
        """Each ruling's, by its stage and number."""
        self.unproven: list[Unproven] = []
        self._have_played: set[int] = set()
        self._deleted: set[str] = set()
        self.endings: dict[int, Ending] = {}
        self.cancelled_for: str | None = None
        created = self._expect("league.created")
        stages = [Stage(number, dict(each)) for number, each in enumerate(created.pop("stages"), start=1)]
        del created["organiser"]
        self.season = Season(created, stages)

    def run(self) -> None:
        # Any other record, such as a change of staff, bears on no result.
        steps: dict[str, Callable[[Json], None]] = {
            "league.changed": self._league_changed,
            "league.cancelled": self._league_cancelled,
            "league.carried_in": self._league_carried_in,
            "account.deleted": lambda details: self._deleted.add(str(details["account"])),
            "entry.created": self._entry_created,
            "entry.claimed": self._entry_claimed,
            "entry.guest_renamed": self._guest_corrected,
            "entry.regrouped": self._guest_corrected,
            "entry.renamed": self._entry_renamed,
            "entry.withdrawn": self._entry_withdrawn,
            "entry.returned": self._entry_returned,
            "entry.approved": self._entry_approved,
            "entry.rejected": self._entry_rejected,
            "entry.suspended": partial(self._entry_suspended, suspended=True),
            "entry.reinstated": partial(self._entry_suspended, suspended=False),
            "sheet.submitted": self._sheet_submitted,
            "stage.changed": self._stage_changed,
            "stage.added": self._stage_added,
            "stage.removed": self._stage_removed,
            "stage.opened": self._stage_opened,
            "stage.put_off": self._stage_put_off,
            "stage.locked": self._stage_locked,
            "stage.finished": partial(self._matchday_finished, is_last=True),
            "matchday.finished": partial(self._matchday_finished, is_last=False),
            "stage.voided": self._stage_voided,
            "ruling.made": self._ruling_made,
            "stage.corrected": self._stage_corrected,
        }
        while record := self._next():
            with examining(self._where):
                self._require(record["action"] not in _NEVER_ALONE, _("nothing before it calls for it."))
                if step := steps.get(record["action"]):
                    step(record["details"])

    def _next(self) -> Json | None:
        if record := next(self._records, None):
            self._number, self._where = record["number"], record_name(record)
        return record

    def _expect(self, action: str) -> Json:
        record = self._next()
        if record is None or record["action"] != action:
            message = _("a '%(action)s' record is due here.") % {"action": action}
            raise Mismatch.of("trail", self._where, message)
        return dict(record["details"])

    def _require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise Mismatch.of("trail", self._where, otherwise)

    def _compare(self, code: str, recorded: Any, derived: Any, *path: str) -> None:
        self._differences.compare(code, within(self._where, *path), recorded, derived, record=self._number)

    def _stage(self, details: Json, *states: str) -> Stage:
        stage = self.season.stage(details["stage"])
        message = _("%(stage)s was %(state)s then.") % {"stage": title_of(stage), "state": stage.state}
        self._require(stage.state in states, message)
        return stage

    def _stage_today(self, details: Json, *states: str) -> Stage:
        stage = self._stage(details, *states)
        self._compare("trail", details.get("matchday", 1), stage.matchday, "matchday")
        return stage

    def _stage_with_a_table(self, details: Json) -> Stage:
        stage = self._stage(details, "open", "finished", "cancelled")
        self._require(bool(stage.table), _("nothing before it calls for it."))
        return stage

    # Settings

    def _change(self, settings: Json, changes: Json) -> None:
        """A setting that is newer than the league is first named when it changes."""
        for name, change in changes.items():
            self._compare("settings", change["old"], settings.get(name, change["old"]), name)
            settings[name] = change["new"]

    def _league_changed(self, details: Json) -> None:
        fixed = {"slug", "game", "stated_seed", *(FIXED_SETTINGS if self.season.stages[0].is_locked else ())}
        self._require(fixed.isdisjoint(details["changes"]), _("it changes a setting that was fixed."))
        self._change(self.season.settings, details["changes"])

    def _league_cancelled(self, details: Json) -> None:
        self.cancelled_for = details["reason"]
        for stage in self.season.stages:
            stage.state = stage.state if stage.state in ("playing", "finished") else "cancelled"

    def _league_carried_in(self, details: Json) -> None:
        self._require(not self.season.stages[0].is_locked, _("it changes a setting that was fixed."))
        self.season.carried_in = details

    def _stage_changed(self, details: Json) -> None:
        stage = self.season.stage(details["stage"])
        changes = {name: change for name, change in details["changes"].items() if name != "hold"}
        if stage.is_locked:
            self._require(changes.keys() <= {"name", *TIMES}, _("it changes a setting that was fixed."))
        self._change(stage.settings, changes)

    def _stage_added(self, details: Json) -> None:
        self._compare("trail", details["stage"], number := len(self.season.stages) + 1, "stage")
        add_stage(self.season, Stage(number, dict(details["settings"])))

    def _stage_removed(self, details: Json) -> None:
        stage = self._stage(details, "waiting", "open", "cancelled")
        self._require(not stage.versions, _("it removes a stage that had locked."))
        remove_stage(self.season, stage)

    # Entries and their sheets

    def _entry_created(self, details: Json) -> None:
        key, entries = details["entry"], self.season.entries
        self._require(key not in entries, _("that entry existed already."))
        # An account is known by its opaque id, and a guest by the id of their first entry.
        owner = details["owner"] or details["guest"] or key
        entries[key] = Entry(details["name"], owner, len(entries) + 1, details["status"])
        if brought := details.get("brought"):
            message = _("it brings levels into a league that carries none over.")
            self._require(bool(self.season.settings.get("carry_levels")), message)
            entries[key].brought = brought

    def _entry_claimed(self, details: Json) -> None:
        self._hand_over(details["entry"], str(details["owner"]))

    def _guest_corrected(self, details: Json) -> None:
        self._hand_over(details["entry"], int(details["guest"]))

    def _hand_over(self, key: int, owner: str | int) -> None:
        entry, locked = self.season.entries[key], sum(stage.is_locked for stage in self.season.stages)
        self._require(not isinstance(entry.owner, str), _("that entry had an owner already."))
        entry.former_owners += [entry.owner] * (locked - len(entry.former_owners))
        entry.owner = owner

    def _entry_renamed(self, details: Json) -> None:
        self.season.entries[details["entry"]].name = details["new"]

    def _entry_withdrawn(self, details: Json) -> None:
        self._leave(details["entry"]).withdrawn = True

    def _entry_returned(self, details: Json) -> None:
        entry = self.season.entries[details["entry"]]
        entry.withdrawn, entry.status = False, details.get("status", entry.status)

    def _entry_approved(self, details: Json) -> None:
        entry = self.season.entries[details["entry"]]
        entry.holds_name |= not entry.withdrawn
        entry.status, self.rejected_for[details["entry"]] = "approved", ""

    def _entry_rejected(self, details: Json) -> None:
        self._leave(details["entry"]).status = "rejected"
        self.rejected_for[details["entry"]] = details["reason"]

    def _entry_suspended(self, details: Json, *, suspended: bool) -> None:
        self.season.entries[details["entry"]].suspended = suspended

    def _leave(self, key: int) -> Entry:
        entry = self.season.entries[key]
        entry.holds_name &= key in self._have_played
        return entry

    def _sheet_submitted(self, details: Json) -> None:
        stage, entry, receipt = self._stage_today(details, "open"), details["entry"], details["receipt"]
        self._require(receipt not in self.receipts, _("that receipt was in the trail already."))
        self._compare("receipt", details["replaces"], replaced := stage.today.sent.get(entry), "replaces")
        if replaced:
            self.receipts[replaced].replaced_in = self._number
        self.season.entries[entry].holds_name = True
        stage.today.sent[entry] = receipt
        self.receipts[receipt] = Sent(self._number, stage.number, stage.matchday, entry, replaced)

    # A stage's life

    def _stage_opened(self, details: Json) -> None:
        stage = self._stage_today(details, "waiting")
        self._require(len(self.season.finished) == stage.number - 1, _("an earlier stage had not finished."))
        stage.state, stage.settings["deadline"] = "open", details["deadline"]
        if not supported(get_game, self.season.settings["game"]).has_dice:
            return
        due = dice.at_opening(None, self.season.settings.get("stated_seed"))
        if not due["stated_seed"]:
            due["commitment"] = as_hash(details["dice"]["commitment"] or "")
            if not due["commitment"]:
                raise Mismatch.of("dice", _dice_of(stage), _("it opened with no commitment to a secret."))
        self._differences.compare("dice", _dice_of(stage), details["dice"], due, stage=stage.number)
        stage.today.dice = due

    def _stage_put_off(self, details: Json) -> None:
        self._stage_today(details, "open").settings["deadline"] = details["deadline"]

    def _stage_locked(self, details: Json) -> None:
        season, stage = self.season, self._stage_today(details, "open")
        recorded: Json = {"method": FIRST_METHOD} | details
        supported(get_game, season.settings["game"], recorded["rules_version"])
        supported(load_plan, {"method": recorded["method"]})
        said_to_play = {each["entry"]: each["receipt"] for each in recorded["lineup"]}
        sealed = []
        self._forget_erased_sheets(stage)

        def unseal(entry: int) -> Any:
            if entry in said_to_play or stage.today.sent[entry] in self._sheets:
                return self._revealed(stage, entry, said_to_play.get(entry))
            sealed.append(entry)
            raise IllegalError([])  # It stays sealed, so this is the operator's word.

        lock(season, stage, unseal, version=recorded["rules_version"], method=recorded["method"])
        illegal = [entry for entry, why in stage.today.absences.items() if why == ILLEGAL_SHEET]
        histories = season.histories() if illegal else {}
        terms = season.game_of(stage), season.rules_of(stage)
        self.unproven += [Unproven(stage.today.sent[entry], *terms, histories[entry]) for entry in sealed]
        self._have_played.update(stage.places)
        for entry in said_to_play.keys() & illegal:
            self._refuse_to_play(stage, entry, histories[entry])
        derived = lock_record(stage)
        for key in ("rules", "rules_version", "method"):
            self._compare("settings", recorded[key], derived[key], key)
        self._compare_lineup(stage, recorded["lineup"], derived["lineup"])
        where = _("%(stage)s, absences") % {"stage": title_of(stage)}
        self._differences.compare_rows(
            "lineup", where, recorded["absent"], derived["absent"], {}, stage=stage.number
        )
        self._reveal_dice(stage, recorded)

    def _forget_erased_sheets(self, stage: Stage) -> None:
        """Deleting an account erases its sealed sheets, and a hill passes over whoever has sent none."""
        sent, entries = stage.today.sent, self.season.entries
        for entry in [key for key in sent if entries[key].withdrawn and entries[key].owner in self._deleted]:
            receipt: str | None = sent.pop(entry)
            while receipt and receipt not in self._sheets:
                receipt = self.receipts[receipt].replaces
            if receipt:  # A lock that was voided had revealed it.
                sent[entry] = receipt

    def _revealed(self, stage: Stage, entry: int, said_to_play: str | None) -> Any:
        """Return the sheet that the entry sent last, having held it to its receipt."""
        season, receipt = self.season, stage.today.sent[entry]
        game, where = season.game_of(stage), f"{title_of(stage)}, {season.entries[entry].name}"
        if said_to_play not in (None, receipt):
            message = _("the lineup has receipt %(found)s, but the sheet due to play has %(due)s.")
            raise Mismatch.of("receipt", where, message % {"found": said_to_play, "due": receipt})
        if receipt not in self._sheets:
            message = _("the sheet of receipt %(receipt)s is not revealed.")
            raise Mismatch.of("receipt", where, message % {"receipt": receipt})
        salt, written = self._sheets[receipt]["salt"], self._sheets[receipt]["sheet"]
        terms = {"league": season.settings["slug"], "stage": stage.number, "entry": entry}
        if digests.receipt(**terms, salt=salt, sheet=written) != receipt:
            message = _(
                "its sheet and salt do not give the receipt in trail record %(record)d, so one was changed."
            )
            what = message % {"record": self.receipts[receipt].record}
            self._differences.add(Difference("sheet", where, what, {"stage": stage.number, "entry": entry}))
        # Reading makes the checks that admitting does not, such as what a line may name.
        readable = with_visible_name(written)
        read = game.write_sheet(game.read_to_admit(readable, season.rules_of(stage)))
        self._differences.compare("sheet", where, readable, read, stage=stage.number, entry=entry)
        return game.load_sheet(written)

    def _refuse_to_play(self, stage: Stage, entry: int, history: History) -> None:
        season, where = self.season, f"{title_of(stage)}, {self.season.entries[entry].name}"
        try:
            sent = self._revealed(stage, entry, None) if entry in stage.today.sent else None
            sheet_to_play(season.game_of(stage), sent, history, season.rules_of(stage), season.growth)
        except InputError as error:
            message = _("its sheet played, but is not legal. %(problems)s") % {"problems": error}
            raise Mismatch.of("legality", where, message) from None

    def _compare_lineup(self, stage: Stage, recorded: Any, derived: list[Json]) -> None:
        where = _("%(stage)s, the trail's lineup") % {"stage": title_of(stage)}
        self._differences.compare_rows(
            "lineup", where, recorded, derived, names_in(stage), stage=stage.number
        )

    def _reveal_dice(self, stage: Stage, locked: Json) -> None:
        if (opened := stage.today.dice) is None:
            return
        secret = locked["dice"]["secret"] if opened["commitment"] else None
        if opened["commitment"] and not (secret and dice.commitment(secret) == opened["commitment"]):
            message = _("the secret revealed at its lock is not the one committed to when it opened.")
            raise Mismatch.of("dice", _dice_of(stage), message)
        receipts = [place.receipt for place in stage.lineup(stage.matchday).values()]
        due = dice.at_lock(secret, opened["stated_seed"], stage.number, receipts, stage.matchday)
        stage.today.dice = due
        self._differences.compare("dice", _dice_of(stage), locked["dice"], due, stage=stage.number)

    def _matchday_finished(self, details: Json, *, is_last: bool) -> None:
        stage = self._stage_today(details, "playing")
        earlier = self._matches_of(stage)
        # It asks for the next pairs and plays them until none is left, as the service's jobs do.
        fresh = play_on(self.season, stage, earlier, self._announce)
        ending = work_out(Lineup(self.season, stage), join_results([earlier, fresh]), stage.rulings)
        self._require(ending.is_over == is_last, _("it is wrong about whether the stage is over."))
        self._compare("trail", details["played"], end_matchday(stage, ending)["played"], "played")
        if self.cancelled_for is not None and not is_last:
            stage.state = "cancelled"
        self._on_play(stage, fresh)
        self._take_ending(stage, ending)

    def _ruling_made(self, details: Json) -> None:
        stage, kind, terms = self._stage_with_a_table(details), details["kind"], details["details"]
        self._compare("ruling", details["number"], len(stage.rulings) + 1, "number")
        if kind == "undo":
            self._require(terms["undoes"] in in_force(stage.rulings), _("it undoes no ruling in force."))
        if kind == "replay":
            supported(get_game, self.season.settings["game"], terms["rules_version"])
        self.reasons[stage.number, len(stage.rulings) + 1] = details["reason"]
        try:
            repairs = apply_ruling(self.season, stage, kind, terms, self._matches_of, self._announce)
        except CannotReplay:
            message = _("it changes who plays in a stage that cannot be played again.")
            raise Mismatch.of("trail", self._where, message) from None
        for repair in repairs:
            recorded, derived = self._expect(repair.action), repair.record()
            if repair.replayed:
                self._compare_lineup(repair.stage, recorded.pop("lineup"), derived.pop("lineup"))
            self._on_play(repair.stage, repair.fresh)
            self._compare("trail", recorded, derived)
            self._take_ending(repair.stage, repair.ending)
            self._have_played.update(repair.stage.places)

    def _stage_voided(self, details: Json) -> None:
        stage = self._stage_with_a_table(details)
        is_latest = not any(later.is_locked for later in self.season.stages[stage.number :])
        self._require(is_latest and self.cancelled_for is None, _("it voids a lock that is not the latest."))
        self._compare("trail", details.get("matchday", 1), stage.last_locked, "matchday")
        resting = rulings_in_the_way(stage.plan, stage.last_locked, stage.rulings)
        self._require(not resting, _("a ruling in force rests on the lock that it voids."))
        if repair := void_lock(self.season, stage, details["reason"], self._matches_of):
            self._take_ending(stage, repair.ending)
        else:
            del self.endings[stage.number]

    def _matches_of(self, stage: Stage) -> Results:
        return self.endings[stage.number].played if stage.number in self.endings else no_results()

    def _take_ending(self, stage: Stage, ending: Ending) -> None:
        self.endings[stage.number] = ending
        recorded, derived = (
            self._expect("stage.fingerprinted"),
            fingerprint_record(stage, fingerprint_of(ending)),
        )
        where = f"{title_of(stage)}, {self._where}"
        self._differences.compare("fingerprint", where, recorded, derived, stage=stage.number)

    def _stage_corrected(self, details: Json) -> None:
        """It changes nothing, but it must announce no champion that the results do not give."""
        self._stage_with_a_table(details)
        if "champions" in details:
            derived = champions(self.season, overall_table(self.season))
            self._compare("overall", details["champions"]["new"], derived, "champions")


def supported(find: Callable[..., Any], *arguments: Any) -> Any:
    """Return the game or plan that `find` gives. Raises `Unsupported` if it is newer than this release."""
    try:
        return find(*arguments)
    except InputError as error:
        raise Unsupported(str(error)) from None


def _dice_of(stage: Stage) -> str:
    return _("%(stage)s, dice") % {"stage": title_of(stage)}
