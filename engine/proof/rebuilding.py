"""Going through a trail in order, and doing again whatever each record says that the service did."""

from collections.abc import Callable

from engine.digests import digest
from engine.game import Json
from engine.i18n import gettext as _
from engine.lineup import FIXED_SETTINGS, rules_at_lock
from engine.playing import Ending
from engine.proof import dice, lineups
from engine.proof.chain import record_name
from engine.proof.findings import Mismatch, Unsupported, examining, require_same
from engine.proof.fingerprints import fingerprint_of
from engine.proof.league import Entry, League, Place, Sent, Stage
from engine.proof.playing import Announce, check_places, ending_of, play_generation
from engine.proof.writing import written
from engine.redrawing import kept_out
from engine.remarks import InputError
from engine.stages import champions, default_method, freeze_plan, load_plan, no_results, overall, write_plan
from engine.stages.plan import FIRST_METHOD
from engine.stages.recorded_rulings import in_force, rules_version

_NEVER_ALONE = ("league.created", "stage.fingerprinted", "stage.repaired", "stage.replayed")


class Rebuilder:
    """Each lock sees the entries, rules and use counts as they stood at its record."""

    def __init__(self, bundle: Json, announce: Announce) -> None:
        self._stored, self._announce = bundle["stages"], announce
        self._sheets = {each["receipt"]: each for each in bundle["sheets"]}
        self._records = iter(bundle["trail"])
        self._where, self._number = _("The trail"), 0
        created = dict(self._expect("league.created"))
        stages = [Stage(number, dict(each)) for number, each in enumerate(created.pop("stages"), start=1)]
        del created["organiser"]
        self._league = League(created, stages)

    def run(self) -> League:
        # Any other record, such as a change of staff, bears on no result.
        steps: dict[str, Callable[[Json], None]] = {
            "league.changed": self._league_changed,
            "league.cancelled": self._league_cancelled,
            "entry.created": self._entry_created,
            "entry.claimed": self._entry_claimed,
            "entry.guest_renamed": self._guest_corrected,
            "entry.regrouped": self._guest_corrected,
            "entry.renamed": self._entry_renamed,
            "entry.withdrawn": self._entry_withdrawn,
            "entry.returned": self._entry_returned,
            "entry.approved": self._entry_approved,
            "entry.rejected": self._entry_rejected,
            "sheet.submitted": self._sheet_submitted,
            "stage.changed": self._stage_changed,
            "stage.opened": self._stage_opened,
            "stage.locked": self._stage_locked,
            "stage.finished": self._stage_finished,
            "ruling.made": self._ruling_made,
            "stage.corrected": self._stage_corrected,
        }
        while record := self._next():
            with examining(self._where):
                self._require(record["action"] not in _NEVER_ALONE, _("nothing before it calls for it."))
                if step := steps.get(record["action"]):
                    step(record["details"])
        return self._league

    def _next(self) -> Json | None:
        record: Json | None = next(self._records, None)
        if record:
            self._number = record["number"]
            self._where = record_name(self._number, record)
        return record

    def _expect(self, action: str) -> Json:
        record = self._next()
        if record is None or record["action"] != action:
            message = _("a '%(action)s' record is due here.") % {"action": action}
            raise Mismatch("trail", self._where, message)
        return dict(record["details"])

    def _require(self, holds: bool, otherwise: str) -> None:
        if not holds:
            raise Mismatch("trail", self._where, otherwise)

    def _stage(self, details: Json, *states: str) -> Stage:
        stage = self._league.stage(details["stage"])
        message = _("%(stage)s was %(state)s then.") % {"stage": stage.title, "state": stage.state}
        self._require(stage.state in states, message)
        return stage

    def _change(self, settings: Json, changes: Json) -> None:
        for name, change in changes.items():
            require_same("settings", f"{self._where}, {name}", change["old"], settings[name])
            settings[name] = change["new"]

    def _league_changed(self, details: Json) -> None:
        fixed = {"slug", "game", "stated_seed", *(FIXED_SETTINGS if self._league.stages[0].versions else ())}
        self._require(fixed.isdisjoint(details["changes"]), _("it changes a setting that was fixed."))
        self._change(self._league.settings, details["changes"])

    def _league_cancelled(self, details: Json) -> None:
        self._league.cancelled_for = details["reason"]
        for stage in self._league.stages:
            stage.state = stage.state if stage.versions else "cancelled"

    def _entry_created(self, details: Json) -> None:
        self._require(details["entry"] not in self._league.entries, _("that entry existed already."))
        owner = details["owner"] or details["guest"] or details["entry"]
        self._league.entries[details["entry"]] = Entry(details["name"], owner, details["status"])

    def _entry_claimed(self, details: Json) -> None:
        entry = self._league.entries[details["entry"]]
        self._require(not entry.has_account, _("that entry had an owner already."))
        entry.claimed_by = details["owner"]
        entry.claimed_after = sum(bool(stage.versions) for stage in self._league.stages)

    def _guest_corrected(self, details: Json) -> None:
        entry = self._league.entries[details["entry"]]
        self._require(not entry.has_account, _("that entry had an owner already."))
        locked = sum(bool(stage.versions) for stage in self._league.stages)
        entry.guest_at_locks += [entry.owner] * (locked - len(entry.guest_at_locks))
        entry.owner = details["guest"]

    def _entry_renamed(self, details: Json) -> None:
        self._league.entries[details["entry"]].name = details["new"]

    def _entry_withdrawn(self, details: Json) -> None:
        self._leave(details["entry"]).withdrawn = True

    def _entry_returned(self, details: Json) -> None:
        entry = self._league.entries[details["entry"]]
        entry.withdrawn, entry.status = False, details.get("status", entry.status)

    def _entry_approved(self, details: Json) -> None:
        entry = self._league.entries[details["entry"]]
        entry.holds_name |= not entry.withdrawn
        entry.status, entry.rejected_for = "approved", ""

    def _entry_rejected(self, details: Json) -> None:
        entry = self._leave(details["entry"])
        entry.status, entry.rejected_for = "rejected", details["reason"]

    def _leave(self, key: int) -> Entry:
        entry = self._league.entries[key]
        entry.holds_name &= any(key in stage.places for stage in self._league.stages)
        return entry

    def _sheet_submitted(self, details: Json) -> None:
        stage, entry, receipts = self._stage(details, "open"), details["entry"], self._league.receipts
        self._require(details["receipt"] not in receipts, _("that receipt was in the trail already."))
        require_same("receipt", f"{self._where}, replaces", details["replaces"], stage.sent.get(entry))
        if entry in stage.sent:
            receipts[stage.sent[entry]].replaced_in = self._number
        self._league.entries[entry].holds_name = True
        stage.sent[entry] = details["receipt"]
        receipts[details["receipt"]] = Sent(self._number, stage.number, entry)

    def _stage_changed(self, details: Json) -> None:
        changes = {name: change for name, change in details["changes"].items() if name != "hold"}
        self._change(self._stage(details, "waiting", "open").settings, changes)

    def _stage_opened(self, details: Json) -> None:
        stage = self._stage(details, "waiting")
        self._require(len(self._league.finished) == stage.number - 1, _("an earlier stage had not finished."))
        stage.state, stage.settings["deadline"] = "open", details["deadline"]
        dice.commit(self._league, stage, details)

    def _stage_locked(self, details: Json) -> None:
        league, stage = self._league, self._stage(details, "open")
        game = league.game(details["rules_version"])
        budgets = [each.settings["budget"] for each in league.stages[: stage.number]]
        stage.rules = game.write_rules(rules_at_lock(game, league.settings["rules"], budgets))
        method = details.get("method", FIRST_METHOD)
        try:
            plan = load_plan(write_plan(stage.plan) | {"method": method})
        except InputError as error:
            raise Unsupported(str(error)) from None
        stage.state, stage.versions = "playing", [game.version]
        stage.settings["plan_settings"] = freeze_plan(plan)
        stored = self._stored[stage.number - 1]
        for key, derived in [("rules", stage.rules), ("plan_settings", stage.settings["plan_settings"])]:
            require_same("settings", f"{stage.title}, {key}", stored[key], derived)
        require_same("settings", f"{self._where}, rules", details["rules"], digest(stage.rules))
        lineups.draw(league, stage, self._sheets, details)
        dice.reveal(stage, details)
        dice.check_stored(stage, stored)
        check_places(stage, stored, seats=False)

    def _stage_finished(self, details: Json) -> None:
        stage = self._stage(details, "playing")
        stage.state = "finished"
        played, ending = play_generation(self._league, stage, self._stored[stage.number - 1], self._announce)
        require_same("trail", f"{self._where}, played", details["played"], played)
        self._check_fingerprint(stage, ending)
        self._total_up()

    def _ruling_made(self, details: Json) -> None:
        league, stage = self._league, self._stage(details, "finished")
        require_same("ruling", f"{self._where}, number", details["number"], len(stage.rulings) + 1)
        if details["kind"] == "undo":
            undone = details["details"]["undoes"]
            self._require(undone in in_force(stage.recorded_rulings), _("it undoes no ruling in force."))
        stage.rulings.append({key: details[key] for key in ("kind", "details", "reason")})
        moved = league.follow_disqualifications()
        version = rules_version(stage.recorded_rulings, stage.versions[0])
        ending = self._repair(stage, version, replayed=version != stage.versions[-1])
        for later in league.stages[stage.number :]:
            if later.versions and lineups.follow_ruling(league, later, ending):
                self._require(later.state == "finished", _("it changes who plays in a stage being played."))
                ending = self._repair(later, later.versions[-1], replayed=True)
            elif kept_out((each.at_lock for each in league.stages[later.number :]), moved):
                ending = ending_of(league, later)
            else:
                break
        self._total_up()

    def _stage_corrected(self, details: Json) -> None:
        """It changes nothing, but it must announce no champion that the results do not give."""
        self._stage(details, "finished")
        if "champions" in details:
            derived = [champion["entry"] for champion in self._league.champions]
            require_same("overall", f"{self._where}, champions", details["champions"]["new"], derived)

    def _repair(self, stage: Stage, version: int, *, replayed: bool) -> Ending[Place]:
        details = self._expect("stage.replayed" if replayed else "stage.repaired")
        stage.versions.append(version)
        stood = stage.stands
        if replayed:
            lineups.check_recorded(self._league, stage, details.pop("lineup"))
            stage.before_replay, stage.played = stage.before_replay + len(stage.played), no_results()
        played, ending = play_generation(self._league, stage, self._stored[stage.number - 1], self._announce)
        derived = {
            "stage": stage.number,
            "generation": len(stage.versions),
            "rules_version": version,
            "played": played,
            "superseded": int((stood if replayed else stood & ~stage.stands[: len(stood)]).sum()),
        }
        require_same("trail", self._where, details, derived)
        self._check_fingerprint(stage, ending)
        return ending

    def _check_fingerprint(self, stage: Stage, ending: Ending[Place]) -> None:
        details = self._expect("stage.fingerprinted")
        derived = {"stage": stage.number, "generation": len(stage.versions), **fingerprint_of(ending)}
        require_same("fingerprint", f"{stage.title}, {self._where}", details, derived)

    def _total_up(self) -> None:
        league, finished = self._league, self._league.finished
        method = league.settings["overall"] or default_method([stage.plan for stage in league.stages])
        rows = overall([stage.finish for stage in finished], method, disqualified=league.disqualified)
        league.overall = [written(row) for row in rows]
        if len(finished) == len(league.stages):
            league.champions = [
                {"entry": entry, "name": league.entries[entry].name} for entry in champions(rows)
            ]
