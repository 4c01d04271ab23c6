"""Checking a whole bundle, with no database or network."""

from contextlib import nullcontext
from dataclasses import dataclass

from engine.game import Json
from engine.i18n import gettext as _
from engine.lineup import ILLEGAL_SHEET
from engine.proof import dice
from engine.proof.chain import check_chain
from engine.proof.findings import Mismatch, examining, require_same
from engine.proof.league import Entry, League, Stage
from engine.proof.playing import Announce, check_places
from engine.proof.rebuilding import Rebuilder
from engine.proof.signing import bundle_is_signed
from engine.proof.writing import ROWS_AT_ONCE, Rows, content_digest


@dataclass(frozen=True)
class Verified:
    """`key_known` says that the bundle's key is one that the caller had from elsewhere."""

    bundle: Json
    league: League
    key_known: bool

    @property
    def matches(self) -> int:
        return sum(len(stage["matches"]) for stage in self.bundle["stages"])

    def about_the_dice(self) -> list[str]:
        if stated := self.league.settings.get("stated_seed"):
            message = _(
                "The league's file stated the seed '%(seed)s', so its dice could be known beforehand."
            )
            return [message % {"seed": stated}]
        if any(stage.dice and stage.versions for stage in self.league.stages):
            return [_("The dice of each locked stage follow from the secret committed to when it opened.")]
        return []

    def taken_on_trust(self) -> list[str]:
        message = _("%(stage)s: %(name)s sat out with a sheet said to be illegal, which stays sealed.")
        return [
            message % {"stage": stage.title, "name": self.league.entries[entry].name}
            for stage in self.league.stages
            for entry in stage.unproven
        ]


def verify(bundle: Json, *, key: str | None = None, announce: Announce = nullcontext) -> Verified:
    """Raises `Mismatch` for the first thing that differs, or `Unsupported`.

    The signature over the content comes last. It catches any change, but names none, and an operator who
    changes the database can sign again; so nothing that bears on a result rests on it.
    """
    with examining(_("The bundle")):
        head = bundle["head"]
        if key and key != head["public_key"]:
            message = _("it is signed with the key %(found)s, not the one given.")
            raise Mismatch("key", _("The bundle"), message % {"found": head["public_key"]})
        check_chain(bundle["trail"], head)
        league = Rebuilder(bundle, announce).run()
        for stage in league.stages:
            with examining(stage.title):
                _check_stage(stage, bundle["stages"][stage.number - 1])
        _check_league(league, bundle)
        _check_signature(bundle)
    return Verified(bundle, league, key is not None)


def _check_stage(stage: Stage, stored: Json) -> None:
    """Whatever playing it again has not compared already."""
    check_places(stage, stored, seats=True)
    dice.check_stored(stage, stored)
    absences = sorted([*stage.absences.items(), *((entry, ILLEGAL_SHEET) for entry in stage.absent_since)])
    derived = {
        "number": stage.number,
        **stage.settings,
        "state": stage.state,
        "rules": stage.rules,
        "rules_versions": stage.versions,
        "rules_version": stage.versions[-1] if stage.versions else None,
        "entrants": len(stage.lineup),
        "absences": [{"entry": entry, "reason": why} for entry, why in absences],
        "rulings": stage.rulings,
        "tie_breaks": stage.tie_breaks,
        "before_replay": stage.before_replay,
    }
    if stage.state != "finished":
        derived |= {"verdicts": [], "passes": [], "use_counts": [], "standings": []}
    require_same("stage", stage.title, {key: stored[key] for key in derived}, derived, stage.names)
    places = [{key: place[key] for key in ("entry", "disqualified")} for place in stored["lineup"]]
    due = [{"entry": e, "disqualified": place.disqualified} for e, place in sorted(stage.places.items())]
    require_same("lineup", f"{stage.title}, lineup", places, due, stage.names)
    counts = {"stored": len(stored["matches"]), "standing": stored["matches_standing"]}
    replayed = {"stored": stage.before_replay + len(stage.played), "standing": int(stage.stands.sum())}
    require_same("pairing", _("%(stage)s, count of matches") % {"stage": stage.title}, counts, replayed)


def _check_league(league: League, bundle: Json) -> None:
    names = {key: entry.name for key, entry in league.entries.items()}
    entries = [
        {
            "entry": key,
            "name": e.name,
            "status": e.status,
            "rejected_for": e.rejected_for,
            "withdrawn": e.withdrawn,
        }
        | _disqualification(league, e)
        for key, e in sorted(league.entries.items())
    ]
    settings = league.settings | {"cancelled_for": league.cancelled_for}
    played = sorted({place.receipt for stage in league.stages for place in stage.places.values()})
    for code, where, stored, derived in [
        ("settings", _("The league"), bundle["league"], settings),
        ("settings", _("The head's league"), bundle["head"]["league"], settings["slug"]),
        ("settings", _("The number of stages"), len(bundle["stages"]), len(league.stages)),
        ("entries", _("The entries"), bundle["entries"], entries),
        ("sheet", _("The revealed sheets"), sorted(each["receipt"] for each in bundle["sheets"]), played),
        ("overall", _("The overall table"), bundle["overall"], league.overall),
        ("overall", _("The champions"), bundle["champions"], league.champions),
    ]:
        require_same(code, where, stored, derived, names)


def _disqualification(league: League, entry: Entry) -> Json:
    """Only an entry that is disqualified from the league has these keys."""
    if not entry.disqualified_by:
        return {}
    stage, number = entry.disqualified_by
    return {"disqualified_in": stage, "disqualified_for": league.stage(stage).rulings[number - 1]["reason"]}


def _check_signature(bundle: Json) -> None:
    def in_runs(stage: Json) -> Json:
        rows = stage["matches"]
        return stage | {
            "matches": Rows(rows[n : n + ROWS_AT_ONCE] for n in range(0, len(rows), ROWS_AT_ONCE))
        }

    if not all(isinstance(stage["matches"], list) for stage in bundle["stages"]):
        raise TypeError("matches")
    content = {key: value for key, value in bundle.items() if key != "signature"}
    found = content_digest(content | {"stages": map(in_runs, bundle["stages"])})
    if not bundle_is_signed(found, bundle["signature"], bundle["head"]["public_key"]):
        message = _("its signature does not fit its content, so something was changed after it was signed.")
        raise Mismatch("signature", _("The bundle"), message)
