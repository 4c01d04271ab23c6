"""A re-verification's first step: the verifier, fed from the database, and what no bundle holds."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext_noop

from engine.proof.differences import Difference, Differences
from engine.proof.rebuilding import Rebuilder
from engine.proof.repeats import check_repeat
from engine.proof.verifying import check
from engine.season.dice import pairing_seeds
from engine.season.play import Ending
from engine.stages import Finish
from engine.stages.hill import Hill, hill_after
from engine.values import Json
from leagues.audit.models import Record
from leagues.database import snapshot
from leagues.matches.lineup_cache import compiling
from leagues.matches.models import first_match_id
from leagues.proof.bundles import content_of, content_of_repeat
from leagues.proof.findings import Chunk, finding
from leagues.proof.models import Reverification
from leagues.seasons.models import Entry, League, Stage, Submission
from leagues.seasons.selectors.hill import repeats_of
from leagues.seasons.selectors.leagues import get_stage, stage_afresh, trail_of

T = TypeVar("T")

_LONGEST_WAIT = timedelta(hours=1)
_CODES = {
    "standings": "standing_differs",
    "use_counts": "use_count_differs",
    "verdicts": "verdict_differs",
    "passes": "summary_differs",
    "result": "match_differs",
    "entries": "entry_differs",
    "settings": "setting_differs",
    "malformed": "unreadable",
}


def check_stored_data(job: Reverification) -> Chunk:
    """It covers the whole league as it is at one moment, since a stage rests on all that came before.

    A hill's repeat is checked by itself, since there is no end to those.
    """
    with snapshot():
        stage = stage_afresh(job.stage)
        differences, ending, found = (
            _check_repeat if stage.plan.repeat and stage.finished_at else _check_league
        )(stage)
    if ending:
        found += _second_opinion_on_tallies(ending)
    return Chunk(found, 0, ends_step=True, unlisted=len(differences) - len(differences.kept))


def _check_league(stage: Stage) -> tuple[Differences, Ending | None, list[Json]]:
    league = stage.league
    differences, rebuilt, found = _verify(league, lambda: check(content_of(league), compiling))
    if rebuilt:
        found += [*_check_owners(league, rebuilt), *_check_submissions(stage), *_check_earned(stage, rebuilt)]
    return differences, rebuilt.endings.get(stage.number) if rebuilt else None, found


def _check_repeat(stage: Stage) -> tuple[Differences, Ending | None, list[Json]]:
    differences, replayed, found = _verify(
        stage.league, lambda: check_repeat(content_of_repeat(stage), compiling)
    )
    if replayed:
        found += [*_check_submissions(stage), *_check_hill(stage, replayed.stage.finish)]
    return differences, replayed.ending if replayed else None, found


def _verify(
    league: League, verifier: Callable[[], tuple[Differences, T]]
) -> tuple[Differences, T, list[Json]]:
    """The verifier words what it finds as it goes, so any finding has it run again in each language."""
    runs = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            runs[language] = differences, checked = verifier()
        if not differences:
            break
    return (
        differences,
        checked,
        _as_findings(league, {language: run[0].kept for language, run in runs.items()}),
    )


def _as_findings(league: League, worded: dict[str, list[Difference]]) -> list[Json]:
    return [
        {
            "code": _CODES.get(each.code, f"{each.code}_differs"),
            "messages": {language: str(kept[index]) for language, kept in worded.items()},
            "where": _where(league, each),
            "stored": each.stored,
            "expected": each.derived,
        }
        for index, each in enumerate(next(iter(worded.values())))
    ]


def _where(league: League, difference: Difference) -> Json:
    """The verifier numbers a match within its stage, and the API gives it an id."""
    about = difference.about
    if "match" not in about:
        return about
    stage = get_stage(league, about["stage"])
    return about | {"match": first_match_id(stage.pk) + about["match"] - 1}


def _about_entry(code: str, message: str, entry: int, **where: Any) -> Json:
    name = Entry.objects.filter(pk=entry).values_list("name", flat=True).first()
    return finding(code, message, words={"name": name or f"#{entry}"}, entry=entry, **where)


def _check_owners(league: League, rebuilt: Rebuilder) -> Iterator[Json]:
    message = gettext_noop("The owner of %(name)s is not the one that the trail recorded.")
    rows = league.entries.order_by("pk").values_list("pk", "owner__opaque_id", "same_guest_as")
    for pk, account, first in rows.iterator():
        entry = rebuilt.season.entries.get(pk)
        if entry and entry.owner != (str(account) if account else first or pk):
            yield _about_entry("owner_differs", message, pk)


def _check_earned(stage: Stage, rebuilt: Rebuilder) -> Iterator[Json]:
    """The totals that a place keeps, by which its entry's next sheet will be judged."""
    message = gettext_noop("The uses kept for %(name)s are not those that it has earned.")
    for entry, earlier in stage.places.exclude(matchday=None).values_list("entry", "earlier"):
        places = rebuilt.season.stage(stage.number).places.get(entry)
        if places and [list(each) for each in places[-1].earlier] != earlier:
            yield _about_entry("use_count_differs", message, entry)


def _check_hill(stage: Stage, finish: Finish[int]) -> Iterator[Json]:
    """The ages and the reign that are kept for its pages."""
    hills = {each.pk: each.hill for each in repeats_of(stage.league).filter(stage__lte=stage.pk)[:2]}
    if hills.pop(stage.pk, None) != hill_after(next(iter(hills.values()), Hill()), finish):
        yield finding("summary_differs", gettext_noop("The hill's ages are not those that its tables give."))


def _check_submissions(stage: Stage) -> Iterator[Json]:
    """Those sent for the stage, played or not, and those carried over into it."""
    message = gettext_noop("A submission of %(name)s is not as trail record %(record)s has it.")
    submissions = Submission.objects.filter(Q(stage=stage) | Q(pk__in=stage.places.values("submission")))
    records = trail_of(stage.league).filter(
        action="sheet.submitted", number__in=submissions.values("record_number")
    )
    by_number = {record.number: record for record in records}
    for each in submissions.select_related("submitted_by").defer("text", "sheet", "salt").order_by("pk"):
        record, sender = by_number.get(each.record_number), each.submitted_by
        if not (
            record
            and (record.hash, record.actor) == (each.record_hash, sender and sender.opaque_id)
            and (record.details["entry"], record.details["receipt"]) == (each.entry_id, each.receipt)
            and record.details.get("matchday", 1) == each.matchday
            and abs(_arrival(record) - each.submitted_at) < _LONGEST_WAIT
        ):
            yield _about_entry("submission_differs", message, each.entry_id, record=each.record_number)


def _arrival(record: Record) -> datetime:
    return datetime.fromisoformat(at) if (at := record.details.get("arrived_at")) else record.at


def _second_opinion_on_tallies(ending: Ending) -> Iterator[Json]:
    """The verifier counts the last matchday's uses by the game's fast path, as the service did."""
    lineup, played = ending.lineup, ending.played
    stands = ending.conclusion.stands & lineup.rows_in(played)
    message = gettext_noop("The referee counts other uses for %(name)s.")
    sheets = [lineup.game.load_sheet(sheet) for sheet in lineup.written_sheets]
    seeds = pairing_seeds(lineup.dice, played.pairs, stands)
    due = lineup.game.second_opinion.tally(
        sheets, played.pairs.sides[stands], played.lengths[stands], lineup.rules, seeds
    )
    for entry, counted, recounted in zip(lineup.entries, ending.tallies, due, strict=True):
        if counted != recounted:
            yield _about_entry("use_count_differs", message, entry)
