"""What a stage was played from (rules, sheets and rulings) against submissions, receipts and the trail."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from engine import digests, seeds
from engine.game import AnyGame, Json, Levels
from engine.remarks import InputError
from leagues.matches.selectors.rulings import disqualifications_of
from leagues.proof.models import Reverification
from leagues.proof.steps.findings import Chunk, finding
from leagues.proof.steps.provenance import check_places, check_submissions
from leagues.proof.steps.trail import recorded
from leagues.seasons.models import Entry, Place, Stage
from leagues.seasons.selectors.history import histories
from leagues.seasons.selectors.leagues import trail_of
from leagues.snapshots import snapshot


def check_lineup(job: Reverification) -> Chunk:
    stage = job.stage
    places = list(stage.places.select_related("submission__stage").defer("submission__text").order_by("seed"))
    return Chunk.whole(
        [
            *_against_the_lock(stage, places),
            *_dice(stage),
            *_rulings(stage),
            *_disqualifications(stage),
            *_receipts(stage, places),
            *_sheets(stage, places),
            *check_places(stage, places),
            *check_submissions(stage),
        ]
    )


def _against_the_lock(stage: Stage, places: Sequence[Place]) -> Iterator[Json]:
    locked: Json = {}
    for details in recorded(stage, "stage.locked", "stage.replayed", "stage.repaired"):
        locked |= details
    stored = [digests.digest(stage.rules), stage.rules_version]
    if stored != (expected := [locked.get("rules"), locked.get("rules_version")]):
        yield finding("rules_differ", stored=stored, expected=expected)
    seated = [[place.entry_id, place.submission.receipt] for place in places if place.seed]
    noted = [[each["entry"], each["receipt"]] for each in locked.get("lineup", [])]
    for seed, (now, then) in enumerate(zip_longest(seated, noted), start=1):
        if now != then:
            yield finding("lineup_differs", seed=seed, stored=now, expected=then)


def _dice(stage: Stage) -> Iterator[Json]:
    if not stage.game.has_dice:
        return
    [opened], [locked] = recorded(stage, "stage.opened"), recorded(stage, "stage.locked")
    secret, stated = locked["dice"]["secret"], stage.league.stated_seed or None
    due = seeds.at_lock(secret, stated, stage.number, (each["receipt"] for each in locked["lineup"]))
    if opened["dice"] != seeds.at_opening(secret, stated) or not stage.dice == locked["dice"] == due:
        yield finding("dice_differ", stored=stage.dice, expected=due)


def _rulings(stage: Stage) -> Iterator[Json]:
    keys = ("number", "kind", "reason", "details")
    noted = [{key: details[key] for key in keys} for details in recorded(stage, "ruling.made")]
    for number, (now, then) in enumerate(zip_longest(stage.rulings.values(*keys), noted), start=1):
        if now != then:
            yield finding("ruling_differs", ruling=number, stored=now, expected=then)


def _disqualifications(stage: Stage) -> Iterator[Json]:
    """For the entries that played here. Any stage's ruling can put one out, even while this is read."""
    with snapshot():
        rulings = disqualifications_of(stage.league)
        columns = ("entry", "name", "entry__disqualified_in", "entry__disqualified_for")
        places = list(stage.places.order_by("entry").values_list(*columns))
    for entry, name, *stored in places:
        due = [ruling.stage.number, ruling.reason] if (ruling := rulings.get(entry)) else [None, ""]
        if stored != due:
            yield finding("disqualification_differs", entry=entry, name=name, stored=stored, expected=due)


def _receipts(stage: Stage, places: Sequence[Place]) -> Iterator[Json]:
    sent = trail_of(stage.league).filter(action="sheet.submitted").order_by("number")
    last = {(d["entry"], d["stage"]): d["receipt"] for d in sent.values_list("details", flat=True)}
    for place in places:
        submission, entry = place.submission, place.entry_id
        receipt = digests.receipt(
            league=stage.league.slug,
            stage=submission.stage.number,
            entry=entry,
            salt=submission.salt,
            sheet=submission.sheet,
        )
        # Whoever a replay brings through plays its last revealed sheet, whatever it has sent since.
        carried = place.carried_over and (stage.before_replay or (entry, stage.number) not in last)
        due = last.get((entry, submission.stage.number if carried else stage.number))
        if receipt != submission.receipt:
            yield finding("receipt_differs", entry=entry, name=place.name, stored=submission.receipt)
        elif receipt != due:
            yield finding("receipt_not_last", entry=entry, name=place.name, stored=receipt, expected=due)


def _sheets(stage: Stage, places: Sequence[Place]) -> Iterator[Json]:
    game, sound = stage.game, []
    automatic = (game.has_dice or stage.league.growth.levels is Levels.AUTOMATIC) and stage.number > 1
    for place in places:
        if place.sheet == place.submission.sheet or (automatic and _changed_by_itself(game, place)):
            sound.append(place)
        else:
            yield finding("sheet_differs", entry=place.entry_id, name=place.name)
    unearned = list(_automatic_levels(stage, sound)) if automatic else []
    # After a ruling on an earlier stage, today's use counts are no longer those that the lock saw.
    # That is asked last, so that it covers a ruling made meanwhile.
    if not stage.league.stages.filter(number__lt=stage.number, generation__gt=1).exists():
        yield from unearned


def _changed_by_itself(game: AnyGame, place: Place) -> bool:
    """Only by levels raised, or by breakdowns."""
    raised = game.levellings(*map(game.load_sheet, (place.submission.sheet, place.sheet)))
    return raised is not None if game.has_dice else bool(raised)


def _automatic_levels(stage: Stage, places: Sequence[Place]) -> Iterator[Json]:
    league, game, rules = stage.league, stage.game, stage.rules_in_force()
    past = histories(league, Entry.objects.filter(league=league))
    earlier = Place.objects.filter(stage__league=league, stage__number__lt=stage.number)
    appearances = Counter(earlier.values_list("entry", flat=True))
    for place in places:
        history = past[place.entry_id][: appearances[place.entry_id]]
        try:
            earned = game.admit(game.load_sheet(place.submission.sheet), history, rules, league.growth).sheet
        except InputError:
            earned = None
        if earned is None or game.write_sheet(earned) != place.sheet:
            yield finding(
                "breakdowns_differ" if game.has_dice else "levels_differ",
                entry=place.entry_id,
                name=place.name,
            )
