"""Drawing up a stage's lineup: who plays, with which sheet, and in what order. Nothing here is saved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial

from django.conf import settings
from django.utils import translation

from engine.game import Json
from engine.lineup import (
    Qualifiers,
    Seat,
    is_listed_as_absent,
    seating,
    sheet_to_play,
    why_absent,
)
from engine.remarks import InputError
from leagues.seasons.models import Absence, Entry, Place, Stage, Submission
from leagues.seasons.selectors.history import cut_earlier, histories
from leagues.seasons.selectors.tables import qualifiers, table_of


def draw_up(stage: Stage) -> tuple[list[Place], list[Absence]]:
    """The lineup in seed order, and who sits out, leaving aside those whom nobody expected to play."""
    entries = list(stage.league.entries.order_by("pk"))
    qualified = qualifiers(stage, {entry.pk for entry in entries if entry.is_active})
    sent = set(stage.submissions.values_list("entry", flat=True))
    before = table_of(stage.before) if stage.before else {}
    playing, absences = {}, []
    for fate in fates(stage, entries, qualified):
        if isinstance(fate, Place):
            playing[fate.entry_id] = fate
        elif fate.entry.name_key is None:  # It left before it ever played.
            continue
        elif is_listed_as_absent(
            stage.plan, fate.reason, sent=fate.entry_id in sent, before=before.get(fate.entry_id)
        ):
            absences.append(fate)
    owners = {entry: place.entry.owner_key_in(stage) for entry, place in playing.items()}
    places = seat(playing, seating(stage.plan, owners, qualified, stage.seeds))
    for place in places:
        place.at_lock = {"seed": place.seed, "origin": place.origin, "came_through": place.entry_id in before}
    return places, absences


def fates(stage: Stage, entries: Sequence[Entry], qualified: Qualifiers) -> Iterator[Place | Absence]:
    """What would become of each entry if the stage locked now."""
    league, game, rules, plan = stage.league, stage.game, stage.rules_in_force(), stage.plan
    these = (
        league.entries.filter(pk__range=(entries[0].pk, entries[-1].pk)) if entries else league.entries.none()
    )
    past = histories(league, these)
    # In each of these the latest row for an entry wins.
    sent = {s.entry_id: s for s in stage.submissions.filter(entry__in=these).defer("text").order_by("pk")}
    played = Submission.objects.filter(places__entry__in=these, places__stage__number__lt=stage.number)
    last_played = {s.entry_id: s for s in played.only("entry", "receipt").order_by("places__stage__number")}
    cut = cut_earlier(stage)

    for entry in entries:
        submission = sent.get(entry.pk)
        reason = why_absent(
            plan,
            ineligible=entry.ineligible,
            qualified=entry.pk in qualified.entries,
            cut=entry.pk in cut,
            sent=submission is not None,
            has_played=bool(past[entry.pk]),
        )
        if reason:
            yield Absence(stage=stage, entry=entry, reason=reason)
            continue
        submitted = game.load_sheet(submission.sheet) if submission else None
        admit = partial(sheet_to_play, game, submitted, past[entry.pk], rules, league.growth)
        try:
            sheet = admit()
        except InputError:
            yield illegal(stage, entry, admit)
            continue
        yield Place(
            stage=stage,
            entry=entry,
            name=entry.name,
            submission=submission or last_played[entry.pk],
            carried_over=submission is None,
            sheet=game.write_sheet(sheet),
        )


def illegal(stage: Stage, entry: Entry, check: Callable[[], object], *, at_lock: bool = True) -> Absence:
    """`check` raises what is wrong with the sheet. It is asked in each language, for any later reader."""
    problems = {}
    for language, _name in settings.LANGUAGES:
        try:
            with translation.override(language):
                check()
        except InputError as error:
            problems[language] = [asdict(problem) for problem in error.problems]
    return Absence(
        stage=stage, entry=entry, reason=Absence.Reason.ILLEGAL_SHEET, problems=problems, at_lock=at_lock
    )


def seat(places: Mapping[int, Place], seats: Mapping[int, Seat]) -> list[Place]:
    """Both are by entry. Returns the places that have a seat, in seed order."""
    for entry, taken in seats.items():
        place = places[entry]
        place.seed, place.group, place.origin, place.shared_owner = taken
    return [places[entry] for entry in seats]


def lineup_record(places: Sequence[Place]) -> list[Json]:
    """A lineup as the trail holds it."""
    return [{"entry": place.entry_id, "receipt": place.submission.receipt} for place in places]
