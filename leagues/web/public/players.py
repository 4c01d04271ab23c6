"""A player's page: their titles, characters and finishes, as far as the reader may know them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.matches.selectors.achievements import career_of_player, finishes_of, get_shown_player
from leagues.players.actors import Actor
from leagues.seasons.models import Standing
from leagues.web.pages import page, paged
from leagues.web.public.previews import player_preview

_FINISHES = 25


@dataclass(frozen=True)
class Dot:
    """A finish in the picture, in percentages. First place is at the top, and last at the foot."""

    finish: Standing
    x: int
    y: int


@page("GET")
def player(request: HttpRequest, username: str) -> HttpResponse:
    actor = Actor.of(request)
    shown = get_shown_player(actor, username)
    finishes = paged(request, finishes_of(actor, shown), _FINISHES)
    career = career_of_player(actor, shown)
    context = {
        "career": career,
        "link_preview": player_preview(career),
        "page": finishes,
        "dots": _dots(list(finishes)[::-1]),
    }
    return render(request, "web/public/career.html", context)


def _dots(finishes: Sequence[Standing]) -> list[Dot]:
    """One finish makes no line."""
    return [
        Dot(
            each,
            100 * index // (len(finishes) - 1),
            100 * (each.row["rank"] - 1) // max(each.group_size - 1, 1),
        )
        for index, each in enumerate(finishes if len(finishes) > 1 else ())
    ]
