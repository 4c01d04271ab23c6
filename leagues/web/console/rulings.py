"""Ruling on a finished stage: first a preview of what would change, and then the ruling itself."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from leagues.matches.models import Ruling
from leagues.matches.repairs import Move, Repair
from leagues.matches.selectors.rulings import rulings_of
from leagues.matches.services.ruling import make_ruling
from leagues.seasons.selectors.leagues import get_stage
from leagues.web.console.desk import Desk, console_page
from leagues.web.console.ruling_forms import KINDS
from leagues.web.following.wording import rulings_told
from leagues.web.pages import paged

_MOST_MOVES = 200


@console_page("GET")
def rulings(desk: Desk, number: int) -> HttpResponse:
    stage = get_stage(desk.league, number)
    return desk.show("rulings", stage=stage, page=paged(desk.request, rulings_told(stage)[::-1]))


@console_page("GET", "POST", post="practice")
def preview(desk: Desk, number: int) -> HttpResponse:
    return _rule(desk, number, apply=False)


@console_page("GET", "POST")
def apply(desk: Desk, number: int) -> HttpResponse:
    return _rule(desk, number, apply=True)


def _abridged(repair: Repair) -> tuple[Repair, list[Move], int]:
    moves = repair.moves
    return repair, moves[:_MOST_MOVES], len(moves[_MOST_MOVES:])


def _rule(desk: Desk, number: int, *, apply: bool) -> HttpResponse:
    stage, query, posted = get_stage(desk.league, number), desk.request.GET, desk.request.POST
    kind = query.get("kind", "")
    if kind not in KINDS:
        kind = Ruling.Kind.OVERRULE if "match" in query else Ruling.Kind.DISQUALIFY
    form = KINDS[kind][0](desk.posted, stage, query)
    context = {"stage": stage, "form": form, "kind": kind, "kinds": {k: v[1] for k, v in KINDS.items()}}
    if form.is_valid():
        # A preview holds only until the next ruling, which also keeps a double click from making two.
        is_stale = apply and posted.get("previewed") != str(rulings_of(stage).count() + 1)
        with form.showing_problems():
            outcome = make_ruling(
                stage=stage,
                actor=desk.actor,
                kind=kind,
                dry_run=is_stale or not apply,
                replay_later="replay_later" in posted,
                **form.asked(),
            )
            if outcome.ruling.pk:
                return desk.done(_("The ruling is made."), desk.url("console-rulings", number))
            repairs = [_abridged(repair) for repair in outcome.repairs]
            context |= {
                "ruling": outcome.ruling,
                "sentence": rulings_told(stage, outcome.ruling)[-1].sentence,
                "repairs": repairs,
                "is_stale": is_stale,
            }
    return desk.show("ruling", **context)
