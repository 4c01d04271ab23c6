"""The league's trail: each record against its hash, and against the one before."""

from engine import digests
from engine.game import Json
from leagues.audit.models import Record
from leagues.proof.models import Reverification
from leagues.proof.steps.findings import Chunk, finding
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import trail_of

RECORDS_AT_ONCE = 2000


def recorded(stage: Stage, *actions: str) -> list[Json]:
    """The details of the trail's records of those actions on `stage`, oldest first."""
    records = trail_of(stage.league).filter(action__in=actions, details__stage=stage.number)
    return list(records.order_by("number").values_list("details", flat=True))


def check_trail(job: Reverification) -> Chunk:
    first, last = job.position + 1, min(job.position + RECORDS_AT_ONCE, job.trail_length)
    records = {r.number: r for r in trail_of(job.stage.league).filter(number__range=(first - 1, last))}
    hashes = {0: digests.EMPTY_TRAIL} | {number: record.hash for number, record in records.items()}
    found = []
    for number in range(first, last + 1):
        record = records.get(number)
        if record is None:
            found.append(finding("record_missing", record=number))
        elif (rehashed := _rehash(record)) != record.hash:
            found.append(finding("record_altered", record=number, stored=record.hash, expected=rehashed))
        elif (previous := hashes.get(number - 1, record.previous)) != record.previous:
            found.append(finding("chain_broken", record=number, stored=record.previous, expected=previous))
    ends = last == job.trail_length
    if ends and hashes.get(last, job.trail_head) != job.trail_head:
        found.append(finding("head_differs", record=last, stored=job.trail_head, expected=hashes[last]))
    return Chunk(found, last, ends)


def _rehash(record: Record) -> str | None:
    try:
        return digests.link(**record.content())
    except ValueError:  # Canonical JSON cannot hold it, so it was never hashed.
        return None
