"""Sparring partners, and how a sheet fares against them. A partner's key is like `sample 2` or `place 31`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.utils.translation import gettext as _

from engine.lab.odds import MOST_WORK, Odds, odds_against, practice_seed
from engine.text.remarks import InputError
from engine.values import Replay
from leagues.characters.selectors import get_character, library
from leagues.errors import invalid
from leagues.lab.coming import sheets_in
from leagues.players.actors import Actor
from leagues.seasons.models import Place
from leagues.seasons.selectors.hill import defenders_of
from leagues.seasons.selectors.lineups import get_place, leagues_with_lineups, lineup_of
from leagues.web.player.forms import as_sent
from leagues.web.player.workshop.setup import Setup, require_same_game

GAMES_OFFERED = (20, 60, 200)
PARTNERS_AT_ONCE = 10
LEAGUES_LISTED = 200


class Choice(forms.Form):
    """`among` is `samples`, `library` or `league SLUG`. `listed` is the choice that `page` counts in."""

    among = forms.CharField(required=False, max_length=80)
    stage = forms.IntegerField(required=False)
    search = forms.CharField(required=False, max_length=60)
    page = forms.IntegerField(required=False)
    listed = forms.CharField(required=False, strip=False)
    games = forms.TypedChoiceField(required=False, coerce=int, choices=[(n, n) for n in GAMES_OFFERED])


@dataclass(frozen=True)
class Result:
    """A game of dice has `odds`, any other a `replay` unless it is too long. Both need a legal sheet."""

    key: str
    name: str
    is_legal: bool
    replay: Replay | None
    odds: Odds | None = None

    @property
    def outcome(self) -> str | None:
        if self.odds:
            return self.odds.outcome
        if self.replay is None:
            return None
        mine, theirs = self.replay.scores
        return "won" if mine > theirs else "lost" if mine < theirs else "drawn"


def partner(actor: Actor, setup: Setup, key: str) -> Any:
    kind, _space, number = key.partition(" ")
    samples = setup.game.display.workshop.samples(setup.rules)
    match kind, int(number) if number.isdecimal() and len(number) < 19 else None:
        case "sample", int(index) if index < len(samples):
            return samples[index]
        case "character", int(pk):
            character = get_character(actor, pk)
            require_same_game(setup, character.game)
            return setup.game.load_sheet(character.sheet)
        case "place", int(pk):
            place = get_place(actor, pk)
            require_same_game(setup, place.stage.league.game)
            return _revealed(setup, [place])[f"place {place.pk}"]
    raise _no_such_partner()


def _revealed(setup: Setup, places: Sequence[Place]) -> dict[str, Any]:
    """By key. Rivals in the league that the draft is for spar as they would play in its coming stage."""
    if setup.league and setup.stage:
        sheets = sheets_in(setup.stage, places)
    else:
        sheets = [setup.game.load_sheet(place.shown_sheet) for place in places]
    return {f"place {place.pk}": sheet for place, sheet in zip(places, sheets, strict=True)}


def seeded_partner(actor: Actor, setup: Setup, key: str) -> tuple[Any, str | None]:
    """In a game of dice, a key may end with the number of a practice seed, as `sample 2/3` does."""
    key, _slash, number = key.partition("/")
    if number and not (number.isdecimal() and len(number) < 4):
        raise _no_such_partner()
    return partner(actor, setup, key), practice_seed(int(number or 1)) if setup.game.has_dice else None


def _no_such_partner() -> Exception:
    return invalid("no_such_partner", _("Choose a sparring partner from the workshop's list."))


def sparring_with(actor: Actor, setup: Setup, sheet: Any, fields: Mapping[str, str]) -> dict[str, Any]:
    """The chosen partners, each played against `sheet` if there is one."""
    choice = Choice(fields)
    choice.is_valid()  # A bad value counts as none, so that the draft beside it is still answered.
    asked, game = choice.cleaned_data, setup.game
    leagues = leagues_with_lineups(actor, game.name)
    hill = setup.stage.hill_before if setup.league and setup.stage else None
    among = asked.get("among") or (f"league {hill.league.slug}" if hill else "")
    search = asked.get("search", "")
    league = leagues.filter(slug=among.removeprefix("league ")).first() if " " in among else None
    stages = [stage for stage in league.recent_stages if stage.is_locked] if league else []
    stage = next((each for each in stages if each.pk == asked.get("stage")), stages[-1] if stages else None)

    rows: Any
    if stage:
        kind, rows = "place", lineup_of(stage).order_by("standing__position", "seed")
        if stage == hill and stage.finished_at and setup.stage:  # A challenger meets only those who stayed.
            rows = rows.filter(entry__in=defenders_of(setup.stage)).exclude(entry=setup.entry)
    elif among == "library" and actor.player:
        kind, rows = "character", library(actor).filter(game=game.name).order_by("name", "pk")
    else:
        kind, among, rows = "sample", "samples", list(enumerate(game.display.workshop.samples(setup.rules)))
    if kind != "sample":
        rows = rows.filter(name__icontains=search)
    listed = f"{among}/{stage and stage.pk}/{search}"
    page = Paginator(rows, PARTNERS_AT_ONCE).get_page(
        asked.get("page") if asked.get("listed") == listed else 1
    )

    partners = _revealed(setup, [*filter(None, [setup.against]), *(page if kind == "place" else ())])
    if kind == "sample":
        partners |= {f"sample {index}": sample for index, sample in page}
    elif kind == "character":
        partners |= {f"character {each.pk}": game.load_sheet(each.sheet) for each in page}
    results = list(_results(setup, sheet, partners))
    games = asked.get("games") or GAMES_OFFERED[0]
    overall = None
    if game.has_dice and sheet is not None and results:
        odds = odds_against(game, sheet, list(partners.values()), setup.rules, games)
        results = [replace(result, odds=each) for result, each in zip(results, odds, strict=True)]
        overall = Odds.of_all(odds)
    newest = list(leagues.only("slug", "name")[:LEAGUES_LISTED])
    return {
        "results": results,
        "record": dict(Counter(result.outcome for result in results if result.outcome)),
        "overall": overall,
        "games": games,
        "games_offered": GAMES_OFFERED,
        "fewer_games": played if overall and (played := overall.games // len(results)) < games else None,
        "leagues": dict.fromkeys([*newest, league] if league else newest),
        "among": among,
        "league": league,
        "stages": stages,
        "stage": stage,
        "search": search,
        "listed": listed,
        "page": page,
    }


def _results(setup: Setup, sheet: Any, partners: Mapping[str, Any]) -> Iterator[Result]:
    game, work = setup.game, 0
    for key, other in partners.items():
        replay, is_legal = None, False
        # Half, since such sheets are as slow to draw as to play.
        if sheet is not None and not game.has_dice and work < MOST_WORK // 2:
            replay, spent = game.display.workshop.spar(sheet, other, setup.rules)
            work += spent
        with suppress(InputError):
            game.read_sheet(as_sent(game, other), setup.rules)
            is_legal = True
        yield Result(key, game.sheet_name(other), is_legal, replay)
