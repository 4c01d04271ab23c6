"""Sealing a finished stage: the digest is worked out with no lock, and recorded under it."""

from engine.game import Json
from engine.proof.seals import seal
from engine.results import Results
from engine.stages.docket import Docket
from leagues.audit.services import record
from leagues.matches.services.concluding import Ending
from leagues.players.actors import Actor
from leagues.seasons.models import Stage


def seal_of(stage: Stage, ending: Ending, played: Results, docket: Docket) -> Json:
    return seal(
        rules=stage.rules or {},
        rules_version=stage.game.version,
        plan=stage.plan,
        places=ending.lineup.places,
        played=played,
        docket=docket,
        conclusion=ending.conclusion,
        tallies=ending.tallies,
    )


def record_seal(stage: Stage, actor: Actor, sealed: Json) -> None:
    details = {"stage": stage.number, "generation": stage.generation, **sealed}
    record(stage.league.trail_id, actor, "stage.sealed", **details)
