"""Ruling on a finished stage: first a preview of what would change, and then the ruling itself."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from engine.season.repairs import Repair
from leagues.matches.models import Ruling
from leagues.matches.previews import Move, OverallMove, StageChange
from leagues.matches.services.ruling import make_ruling
from leagues.seasons.selectors.leagues import get_stage
from leagues.web.fields import is_id
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.ruling_forms import kinds_for
from leagues.web.pages import paged
from leagues.web.public.summaries import rulings_told

_MOST_MOVES = 200
_TOP_OF_THE_TABLE = 20


@console_page("GET")
def rulings(console: Console, number: int) -> HttpResponse:
    stage = get_stage(console.league, number)
    return console.show("rulings", stage=stage, page=paged(console.request, rulings_told(stage)[::-1]))


@console_page("GET", "POST", post="practice")
def preview(console: Console, number: int) -> HttpResponse:
    return _rule(console, number, apply=False)


@console_page("GET", "POST")
def apply(console: Console, number: int) -> HttpResponse:
    return _rule(console, number, apply=True)


def _abridged(change: StageChange) -> tuple[str, Repair, list[Move], int]:
    return change.stage.title, change.repair, change.moves[:_MOST_MOVES], len(change.moves[_MOST_MOVES:])


def _overall_in_short(table: list[OverallMove]) -> list[OverallMove]:
    """The top of the table, and whoever the ruling disqualifies or lets back."""
    return [
        move
        for index, move in enumerate(table)
        if index < _TOP_OF_THE_TABLE or (move.before and move.before.disqualified != move.row.disqualified)
    ]


def _rule(console: Console, number: int, *, apply: bool) -> HttpResponse:
    stage, query, posted = get_stage(console.league, number), console.request.GET, console.request.POST
    kind = query.get("kind", "")
    if kind not in (kinds := kinds_for(stage)):
        kind = Ruling.Kind.OVERRULE if "match" in query else Ruling.Kind.DISQUALIFY
    form = kinds[kind][0](console.posted, stage, query)
    context = {"stage": stage, "form": form, "kind": kind, "kinds": {k: v[1] for k, v in kinds.items()}}
    if form.is_valid():
        # A preview holds only until the next ruling or lock, which also keeps a double click from making two.
        previewed = posted.get("previewed", "")
        with form.showing_problems():
            outcome = make_ruling(
                stage=stage,
                actor=console.actor,
                kind=kind,
                dry_run=not apply,
                previewed=int(previewed) if is_id(previewed) else 0,
                replay_later="replay_later" in posted,
                **form.asked(),
            )
            if outcome.ruling.pk:
                return console.done(_("The ruling is made."), console.url("console-rulings", number))
            repairs = [_abridged(repair) for repair in outcome.repairs]
            overall = _overall_in_short(outcome.overall.table)
            context |= {
                "ruling": outcome.ruling,
                "sentence": rulings_told(stage, outcome.ruling)[-1].sentence,
                "repairs": repairs,
                "outcome": outcome,
                "overall": overall,
                "further_rows": len(outcome.overall.table) - len(overall),
                "is_stale": apply,
            }
    return console.show("ruling", **context)
