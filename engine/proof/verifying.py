"""The one verifier: it rebuilds a league from its trail, and holds all that is stored to that.

It reads a bundle's content, in which any list may be an iterator. So a file and a database feed it alike.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain, islice, zip_longest
from typing import Any, TypeVar

import numpy as np

from engine.proof.chain import checked_records
from engine.proof.differences import Difference, Differences, Mismatch, Unsupported, examining, show
from engine.proof.key_names import within
from engine.proof.rebuilding import Rebuilder, names_in, title_of
from engine.proof.signing import bundle_is_signed
from engine.proof.writing import MATCH_COLUMNS, Rows, content_digest, match_rows, written
from engine.results import Results
from engine.season.play import Ending, champions, overall_table
from engine.season.rulings import disqualified_from_league
from engine.season.state import ILLEGAL_SHEET, Place, Season, Seat, Stage, Void
from engine.text.i18n import gettext as _
from engine.values import Announce, Json

T = TypeVar("T")
COMPARED_AT_ONCE = 500  # Rows as lists are large, and a few at a time are quicker too.


@dataclass(frozen=True)
class Verified:
    """A bundle in which nothing differs. `key_known` says that the caller had its key from elsewhere."""

    bundle: Json
    rebuilt: Rebuilder
    key_known: bool

    @property
    def season(self) -> Season:
        return self.rebuilt.season

    @property
    def matches(self) -> int:
        return sum(stage.stored for stage in self.season.stages)

    def about_the_dice(self) -> list[str]:
        if stated := self.season.settings.get("stated_seed"):
            message = _(
                "The league's file stated the seed '%(seed)s', so its dice could be known beforehand."
            )
            return [message % {"seed": stated}]
        if any(stage.matchdays[1].dice and stage.is_locked for stage in self.season.stages):
            return [_("The dice of each locked stage follow from the secret committed to when it opened.")]
        return []

    def taken_on_trust(self) -> list[str]:
        message = _("%(stage)s: %(name)s sat out with a sheet said to be illegal, which stays sealed.")
        season, sealed = self.season, (self.rebuilt.receipts[each.receipt] for each in self.rebuilt.unproven)
        told = [
            message % {"stage": title_of(season.stage(sent.stage)), "name": season.entries[sent.entry].name}
            for sent in sealed
        ]
        if season.carried_in or any(entry.brought for entry in season.entries.values()):
            told.append(
                _("Seeds or levels were carried in from the last season, whose own bundle proves them.")
            )
        return told


def verify(bundle: Json, *, key: str | None = None, announce: Announce = nullcontext) -> Verified:
    """Check a bundle that was read from a file. Raises `Mismatch` with all that differs, or `Unsupported`.

    The signature over the content comes last. It catches any change, but names none, and an operator who
    changes the database can sign again; so nothing that bears on a result rests on it.
    """
    return Verified(bundle, check_file(bundle, key, partial(check, announce=announce)), key is not None)


def check_file(bundle: Json, key: str | None, check: Callable[[Json], tuple[Differences, T | None]]) -> T:
    """Return what `check` makes of a file's content, if nothing differs and it is rightly signed."""
    with examining(_("The bundle")):
        if key and key != (found := bundle["head"]["public_key"]):
            message = _("it is signed with the key %(found)s, not the one given.")
            raise Mismatch.of("key", _("The bundle"), message % {"found": found})
        differences, checked = check(bundle)
        if checked and not _is_signed(bundle):
            message = _(
                "its signature does not fit its content, so something was changed after it was signed."
            )
            differences.add(Difference("signature", _("The bundle"), message))
    if differences or checked is None:
        raise Mismatch(differences)
    return checked


def check(content: Json, announce: Announce = nullcontext) -> tuple[Differences, Rebuilder | None]:
    """Return all that differs, and the rebuilt league unless its trail could not be followed to the end."""
    in_the_chain, differences = Differences(), Differences()
    records = checked_records(content["trail"], content["head"], in_the_chain)
    rebuilt, unsupported = None, None
    try:
        with examining(_("The bundle")):
            rebuilt = _Check(content, records, differences, announce).run()
    except Mismatch as mismatch:
        differences.extend(mismatch.differences)
    except Unsupported as error:
        unsupported = error
    try:
        with examining(_("The trail")):
            deque(records, maxlen=0)  # If it stopped early, a break further on in the chain may be the cause.
    except Mismatch as mismatch:
        in_the_chain.extend(mismatch.differences)
    if unsupported and not in_the_chain:
        raise unsupported
    in_the_chain.extend(differences)
    return in_the_chain, rebuilt


class _Check:
    def __init__(
        self, content: Json, records: Iterator[Json], differences: Differences, announce: Announce
    ) -> None:
        self._content, self._differences = content, differences
        self._stages = list(content["stages"])
        self._matches = [stored_matches(stage["matches"]) for stage in self._stages]
        self._last_seats: list[dict[int, Seat]] = [{} for _stage in self._stages]
        revealed = list(content["sheets"])
        self._receipts, sheets = (
            [each["receipt"] for each in revealed],
            {each["receipt"]: each for each in revealed},
        )
        self._rebuilt = Rebuilder(records, sheets, differences, self._compare_matches, announce)
        self._season = self._rebuilt.season

    def run(self) -> Rebuilder:
        self._rebuilt.run()
        for stage in self._season.stages:
            with examining(title_of(stage)):
                self._compare_stage(stage, self._stages[stage.number - 1])
                self._compare_lineup(stage, self._stages[stage.number - 1])
                self._compare_ending(stage, self._stages[stage.number - 1])
                self._compare_matchdays(stage, self._stages[stage.number - 1])
        self._compare_league()
        return self._rebuilt

    def _compare_matches(self, stage: Stage, fresh: Results) -> None:
        """They are the stage's last, and the next of those that are stored."""
        self._last_seats[stage.number - 1] |= (
            stage.seats
        )  # One whom a replay leaves out keeps all but its seed.
        first, entries = stage.stored - len(fresh), np.array(list(stage.seats))
        for start in range(0, len(fresh), COMPARED_AT_ONCE):
            some = fresh[start : start + COMPARED_AT_ONCE]
            pairs, generation = some.pairs, np.full(len(some), len(stage.versions))
            columns = [generation, pairs.group, pairs.round, pairs.slot, entries[pairs.sides]]
            replayed = match_rows(np.column_stack([*columns, some.scores, some.lengths]))
            found = list(islice(self._matches[stage.number - 1], len(replayed)))
            if found == replayed:
                continue
            names = names_in(stage)
            for number, (row, due) in enumerate(zip_longest(found, replayed), start=first + start + 1):
                if row != due:
                    self._differences.add(match_differs(stage, names, number, row, due))

    def _compare_stage(self, stage: Stage, stored: Json) -> None:
        title, about = title_of(stage), {"stage": stage.number}
        frozen = {"rules": stage.rules, "plan_settings": stage.settings["plan_settings"]}
        derived = {key: value for key, value in stage.settings.items() if key not in frozen} | {
            "number": stage.number,
            "state": stage.state,
            "rules_versions": stage.versions,
            "rules_version": stage.versions[-1] if stage.is_locked else None,
            "entrants": len(stage.seats),
            "tie_breaks": stage.tie_breaks,
            "before_replay": stage.before_replay,
        }
        rulings = [
            {"kind": kind, "details": details, "reason": self._rebuilt.reasons[stage.number, number]}
            for number, (kind, details) in enumerate(stage.rulings, start=1)
        ]
        compare, compare_rows = self._differences.compare, self._differences.compare_rows
        compare("settings", title, {key: stored[key] for key in frozen}, frozen, **about)
        compare(
            "dice", _("%(stage)s, dice") % {"stage": title}, stored.get("dice"), stage.today.dice, **about
        )
        compare("stage", title, {key: stored[key] for key in derived}, derived, **about)
        absent = _absences(stage, stage.last_locked)
        compare_rows("stage", within(title, "absences"), stored["absences"], absent, {}, **about)
        compare_rows("stage", within(title, "rulings"), stored["rulings"], rulings, {}, **about)

    def _compare_lineup(self, stage: Stage, stored: Json) -> None:
        found = {}
        for row in stored["lineup"]:
            if row["entry"] in found or row["entry"] not in stage.places:
                where = within(title_of(stage), "lineup")
                self._differences.compare("lineup", where, row["entry"], None, stage=stage.number)
            found[row["entry"]] = row
        for entry, (*_earlier, place) in sorted(stage.places.items()):
            where = _("%(stage)s, lineup, %(name)s") % {"stage": title_of(stage), "name": place.name}
            about = {"stage": stage.number, "entry": entry}
            if (row := found.get(entry)) is None:
                self._differences.add(
                    Difference("lineup", where, _("it was due to play, but is left out."), about)
                )
                continue
            derived = {
                "name": place.name,
                "receipt": place.receipt,
                "carried_over": place.carried_over,
                "disqualified": entry in stage.disqualified,
                **(stage.seats.get(entry) or self._last_seats[stage.number - 1][entry])._asdict(),
                **({} if entry in stage.seats else {"seed": None}),
            }
            self._differences.compare("lineup", where, {key: row[key] for key in derived}, derived, **about)
            self._differences.compare("sheet", within(where, "sheet"), row["sheet"], place.sheet, **about)

    def _compare_ending(self, stage: Stage, stored: Json) -> None:
        title = title_of(stage)
        compare_ending(self._differences, stage, self._rebuilt.endings.get(stage.number), stored)
        surplus = sum(1 for _row in self._matches[stage.number - 1])
        counts = {"stored": stage.stored + surplus, "standing": stored["matches_standing"]}
        where = _("%(stage)s, count of matches") % {"stage": title}
        due = {"stored": stage.stored, "standing": stage.standing}
        self._differences.compare("pairing", where, counts, due, stage=stage.number)

    def _compare_matchdays(self, stage: Stage, stored: Json) -> None:
        """What a bundle has only for a stage with several matchdays, or with a voided lock."""
        title, names, ending = title_of(stage), names_in(stage), self._rebuilt.endings.get(stage.number)
        compare_rows, about = self._differences.compare_rows, {"stage": stage.number}
        compare_rows(
            "lineup", within(title, "voids"), stored.get("voids", ()), map(_void, stage.voids), {}, **about
        )
        if not stage.plan.rounds_per_matchday:
            return
        derived = {"matchday": stage.matchday, "missed": stage.missed}
        self._differences.compare("stage", title, {key: stored[key] for key in derived}, derived, **about)
        days = (_matchday(stage, number) for number in range(1, stage.last_locked + 1))
        compare_rows("lineup", within(title, "matchdays"), stored["matchdays"], days, {}, **about)
        forms = ending.forms if ending else ()
        rows = ({"entry": entry, **forms[row.entrant]._asdict()} for entry, row in stage.table.items())
        compare_rows("standings", within(title, "form"), stored["form"], rows, names, **about)

    def _compare_league(self) -> None:
        season, content, compare = self._season, self._content, self._differences.compare
        settings = season.settings | {"cancelled_for": self._rebuilt.cancelled_for}
        compare("settings", _("The league"), content["league"], settings)
        compare("settings", _("The head's league"), content["head"]["league"], settings["slug"])
        compare("settings", _("The number of stages"), len(self._stages), len(season.stages))
        names, table = {key: entry.name for key, entry in season.entries.items()}, overall_table(season)
        crowned = [{"entry": entry, "name": names[entry]} for entry in champions(season, table)]
        played = {place.receipt for stage in season.stages for place in stage.revealed()}
        for code, where, stored, derived in [
            ("entries", _("The entries"), content["entries"], self._entries()),
            ("sheet", _("The revealed sheets"), sorted(Counter(self._receipts) - Counter(played)), []),
            ("overall", _("The overall table"), content["overall"], map(written, table)),
            ("overall", _("The champions"), content["champions"], crowned),
        ]:
            self._differences.compare_rows(code, where, stored, derived, names)

    def _entries(self) -> Iterator[Json]:
        out = disqualified_from_league({stage.number: stage.rulings for stage in self._season.stages})
        for key, entry in sorted(self._season.entries.items()):
            row = {"entry": key, "name": entry.name, "status": entry.status, "withdrawn": entry.withdrawn}
            row["rejected_for"] = self._rebuilt.rejected_for.get(key, "")
            if ruling := out.get(key):
                row |= {"disqualified_in": ruling.stage, "disqualified_for": self._rebuilt.reasons[ruling]}
            row |= {"suspended": True} if entry.suspended else {}
            yield row | ({"brought": entry.brought} if entry.brought else {})


def compare_ending(differences: Differences, stage: Stage, ending: Ending | None, stored: Json) -> None:
    derived = {
        "verdicts": (
            {"match": stage.before_replay + row + 1, "winner": won, "counts": counts, "reason": why}
            for row, won, counts, why in (sorted(ending.verdicts()) if ending else ())
        ),
        "passes": map(asdict, ending.conclusion.passes if ending else ()),
        "use_counts": _use_counts(_places_in(stage, stage.last_played)),
        "standings": ({"entry": entry, **written(row)} for entry, row in stage.table.items()),
    }
    for key, rows in derived.items():
        where = within(title_of(stage), key)
        differences.compare_rows(key, where, stored[key], rows, names_in(stage), stage=stage.number)


def stored_matches(matches: Rows | list[Any]) -> Iterator[Any]:
    return chain.from_iterable(matches.runs) if isinstance(matches, Rows) else iter(matches)


def _places_in(stage: Stage, matchday: int) -> dict[int, Place]:
    places = ((entry, stage.place_by(entry, matchday)) for entry in sorted(stage.places))
    return {entry: place for entry, place in places if place and place.matchday == matchday}


def _sheets(places: dict[int, Place]) -> list[Json]:
    keys = ("name", "receipt", "carried_over", "sheet")
    return [{"entry": entry} | {key: getattr(places[entry], key) for key in keys} for entry in sorted(places)]


def _absences(stage: Stage, matchday: int) -> list[Json]:
    day = stage.matchdays[matchday]
    absences = sorted([*day.absences.items(), *((entry, ILLEGAL_SHEET) for entry in day.absent_since)])
    return [{"entry": entry, "reason": why} for entry, why in absences]


def _use_counts(places: dict[int, Place]) -> list[Json]:
    return [
        {"entry": entry, **written(tally)}
        for entry, place in places.items()
        for tally in sorted(place.tallies, key=lambda tally: tally.label)
    ]


def _matchday(stage: Stage, number: int) -> Json:
    places = _places_in(stage, number)
    return {
        "number": number,
        "dice": stage.matchdays[number].dice,
        "lineup": _sheets(places),
        "absences": _absences(stage, number),
        "use_counts": _use_counts(places),
    }


def _void(void: Void) -> Json:
    keys = ("matchday", "reason", "generation", "stored", "rules", "plan_settings", "dice")
    return {key: getattr(void, key) for key in keys} | {"lineup": _sheets(void.places)}


def match_differs(stage: Stage, names: dict[int, str], number: int, row: Any, due: list[Any]) -> Difference:
    where = _("%(stage)s, match %(number)d (group %(group)d, round %(round)d, %(a)s v %(b)s)")
    where %= dict(zip(MATCH_COLUMNS, due, strict=True)) | {
        "stage": title_of(stage),
        "number": number,
        "a": names[due[4]],
        "b": names[due[5]],
    }
    code = "pairing"
    if not isinstance(row, list) or len(row) != len(due):
        what = _("%(row)s is stored in its place.") % {"row": show(row)}
    elif row[:6] != due[:6]:
        message = _(
            "%(a)s v %(b)s is stored in its place (generation %(generation)s, group %(group)s, "
            "round %(round)s, slot %(slot)s)."
        )
        sides = {"a": names.get(row[4], row[4]), "b": names.get(row[5], row[5])}
        what = message % (dict(zip(MATCH_COLUMNS, row, strict=True)) | sides)
    else:
        result = _("%(a)s to %(b)s after %(length)s turns")
        stored, replayed = (
            result % {"a": show(r[6]), "b": show(r[7]), "length": show(r[8])} for r in (row, due)
        )
        message = _("what is stored is %(stored)s, but playing it again gives %(replayed)s.")
        code, what = "result", message % {"stored": stored, "replayed": replayed}
    return Difference(code, where, what, {"stage": stage.number, "match": number}, row, due)


def _is_signed(bundle: Json) -> bool:
    def with_rows(stage: Json) -> Json:
        rows = stage["matches"]
        if not isinstance(rows, list | Rows):
            raise TypeError("matches")
        return stage | {"matches": Rows([rows])} if isinstance(rows, list) else stage

    content = {key: value for key, value in bundle.items() if key != "signature"}
    found = content_digest(content | {"stages": map(with_rows, bundle["stages"])})
    return bundle_is_signed(found, bundle["signature"], bundle["head"]["public_key"])
