"""Which of a search's builds an entry can use: only those that the league takes, and plays as advised."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from engine.text.remarks import InputError
from leagues.lab.coming import forecast_of
from leagues.lab.models import LabJob
from leagues.lab.selectors import lab_of
from leagues.matches.selectors.readiness import outlook_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.season import history_of
from leagues.seasons.services.submitting import why_closed
from leagues.web.player.forms import as_sent, as_text
from leagues.web.player.lab.forms import entries_kept


@dataclass(frozen=True)
class Offer:
    """The `text` to send for the entry, which keeps its name; or else the `refusal`, which says why not."""

    entry: Entry
    text: str = ""
    refusal: str = ""


def offers_for(actor: Actor, job: LabJob, builds: list[Any]) -> tuple[list[list[Offer]], list[Offer]]:
    """Each build's offers, and a refusal for each entry that can use none of the builds whatever they are."""
    by_build: list[list[Offer]] = [[] for _build in builds]
    shut: list[Offer] = []
    if not job.league or not coming_stage(job.league):
        return by_build, shut
    held = job.request["entry"]
    for entry in entries_kept(actor, job.league, held).taking_room():
        if held not in (None, entry.pk):
            continue
        if refusal := str(
            why_closed(league=job.league, actor=actor, entry=entry) or _stale(actor, job, entry)
        ):
            shut.append(Offer(entry, refusal=refusal))
            continue
        for offers, offer in zip(by_build, _offers(entry, builds), strict=True):
            offers.append(offer)
    return by_build, shut


def _stale(actor: Actor, job: LabJob, entry: Entry) -> str:
    """Advice for the build that the entry had then would undo whatever has been sealed since."""
    if not job.request["holding"]:
        return ""
    ahead = outlook_of(actor, entry)
    game = ahead.stage.game
    if ahead.sheet is None or lab_of(game).keeps(
        game.load_sheet(job.request["holding"]["sheet"]), ahead.sheet
    ):
        return ""
    return _("Its sealed sheet has other HP, speed or skills than this search kept. Ask the adviser again.")


def _offers(entry: Entry, builds: list[Any]) -> list[Offer]:
    stage, history, offers = coming_stage(entry.league), history_of(entry), []
    assert stage
    game, forecast = stage.game, forecast_of(stage)
    for build in builds:
        named = lab_of(game).renamed(build, entry.name)
        try:
            playing = forecast.own(named, history)
        except InputError as error:
            offers.append(Offer(entry, refusal=error.problems[0].message))
            continue
        if playing == named:
            offers.append(Offer(entry, as_text(as_sent(game, named))))
        else:
            message = _("This league would raise its levels, so it would not play as it does here.")
            offers.append(Offer(entry, refusal=message))
    return offers
