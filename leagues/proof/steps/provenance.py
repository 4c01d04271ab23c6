"""Who is who in a stage, and who sent what: rows that bear on no result, but that settle disputes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.db.models import Q

from engine.game import Json
from engine.stages import Field
from leagues.proof.steps.findings import finding
from leagues.seasons.models import Place, Stage, Submission
from leagues.seasons.selectors.leagues import trail_of

# A sheet is timed by its arrival, and recorded once it has had its turn.
_LONGEST_WAIT = timedelta(hours=1)


def check_places(stage: Stage, places: Sequence[Place]) -> Iterator[Json]:
    names, owners = defaultdict(set), {}
    records = trail_of(stage.league).filter(action__in=["entry.created", "entry.renamed", "entry.claimed"])
    for action, details in records.order_by("number").values_list("action", "details"):
        if action != "entry.claimed":
            names[details["entry"]].add(details["name" if action == "entry.created" else "new"])
        if action != "entry.renamed":
            owners[details["entry"]] = details["owner"]
    accounts = dict(stage.places.values_list("entry", "entry__owner__opaque_id"))
    owned = [place.shared_owner for place in sorted(places, key=lambda each: each.seed or 0) if place.seed]
    groups = dict(enumerate(stage.plan.groups_of(Field(len(owned), owned)).tolist(), start=1))
    for place in places:
        account = accounts[place.entry_id]
        sound = {
            "name": place.name in names[place.entry_id],
            "owner": (account and str(account)) == owners.get(place.entry_id),
            "group": place.seed is None or place.group == groups.get(place.seed),
            "carried_over": place.carried_over == (place.submission.stage_id != stage.pk),
        }
        for what in (what for what, holds in sound.items() if not holds):
            yield finding("place_differs", entry=place.entry_id, what=what)


def check_submissions(stage: Stage) -> Iterator[Json]:
    """Those sent for the stage, played or not, and those carried over into it."""
    records = {record.number: record for record in trail_of(stage.league).filter(action="sheet.submitted")}
    submissions = Submission.objects.filter(Q(stage=stage) | Q(pk__in=stage.places.values("submission")))
    for each in submissions.select_related("submitted_by").defer("text", "sheet", "salt").order_by("pk"):
        record, sender = records.get(each.record_number), each.submitted_by
        if not (
            record
            and (record.hash, record.actor) == (each.record_hash, sender and sender.opaque_id)
            and (record.details["entry"], record.details["receipt"]) == (each.entry_id, each.receipt)
            and abs(record.at - each.submitted_at) < _LONGEST_WAIT
        ):
            yield finding("submission_differs", entry=each.entry_id, record=each.record_number)
