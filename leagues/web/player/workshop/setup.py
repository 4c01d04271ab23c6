"""What the workshop's address asks for: the game, the rules, the first sheet, and where it may be sent."""

from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, get_game
from engine.values import Json
from leagues.characters.models import Character
from leagues.characters.selectors import get_character, library
from leagues.errors import Conflict, invalid
from leagues.lab.models import LabJob
from leagues.lab.selectors import build_of, game_of, get_job, lab_of
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Place, Stage
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.entries import get_entry, latest_first, readable_submissions, require_keeper
from leagues.seasons.selectors.leagues import get_league, open_stage_of
from leagues.seasons.selectors.lineups import get_place

CHARACTERS_OFFERED = 8


class Address(forms.Form):
    game = forms.SlugField(required=False, max_length=20)
    preset = forms.SlugField(required=False, max_length=20)
    league = forms.SlugField(required=False, max_length=60)
    entry = forms.IntegerField(required=False)
    character = forms.IntegerField(required=False)
    place = forms.IntegerField(required=False)
    against = forms.IntegerField(required=False)
    job = forms.IntegerField(required=False)
    build = forms.IntegerField(required=False)
    report = forms.IntegerField(required=False)

    def clean(self) -> None:
        if self.data.get("entry") and not self.data.get("league"):
            self.add_error("league", "required")


@dataclass
class Setup:
    """`stage` gave the rules. `league` is one to build for, and `entry` the one whose sheet is replaced."""

    game: AnyGame
    rules: Any
    start: Json | None = None
    stage: Stage | None = None
    character: Character | None = None
    against: Place | None = None
    league: League | None = None
    entry: Entry | None = None
    entries: list[Entry] = field(default_factory=list)
    characters: list[Character] = field(default_factory=list)
    closed: str = ""


def setup_for(actor: Actor, query: QueryDict) -> Setup:
    address = Address(query)
    if not address.is_valid():
        message = _("This address has a bad value for: %(names)s.") % {"names": ", ".join(address.errors)}
        raise invalid("bad_address", message)
    asked = {name: value for name, value in address.cleaned_data.items() if value not in (None, "")}
    league = get_league(actor, asked["league"]) if "league" in asked else None
    character = get_character(actor, asked["character"]) if "character" in asked else None
    place, against = (get_place(actor, asked[key]) if key in asked else None for key in ("place", "against"))
    job = get_job(actor, asked["job"]) if "job" in asked else None
    built, rules = build_of(job, asked.get("build", 0), asked.get("report", 0)) if job else (None, None)

    if league:
        setup = _under(coming_stage(league) or league.recent_stages[-1])
        _build_for(setup, actor, league, asked.get("entry"))
    elif job:
        setup = Setup(game_of(job), rules)
    elif character:
        game = get_game(character.game)
        setup = Setup(game, game.read_rules(character.rules))
    elif revealed := place or against:
        setup = _under(revealed.stage)
    else:
        game = get_game(asked.get("game", DEFAULT_GAME))
        setup = Setup(game, game.read_rules({"preset": asked.get("preset")}))

    for each in (character, job, *(found.stage.league for found in (place, against) if found)):
        if each:
            require_same_game(setup, each.game)
    setup.character, setup.against = character, against
    if character:
        setup.start = character.sheet
    elif place:
        setup.start = place.shown_sheet
    if (
        built and job and job.kind == LabJob.Kind.COUNTER and setup.entry
    ):  # A search's numbering is no new name.
        named = lab_of(setup.game).renamed(setup.game.load_sheet(built), setup.entry.name)
        built = setup.game.write_sheet(named)
    setup.start = built or setup.start
    return setup


def require_same_game(setup: Setup, game: str) -> None:
    if game != setup.game.name:
        raise invalid("other_game", _("That sheet belongs to another game."))


def _under(stage: Stage) -> Setup:
    return Setup(stage.game, stage.rules_in_force(), stage=stage)


def _build_for(setup: Setup, actor: Actor, league: League, entry_id: int | None) -> None:
    setup.league = league
    if entry_id is not None:
        setup.entry = get_entry(league, entry_id)
        require_keeper(actor, setup.entry)
        # A sheet that someone else sealed is no start, so the latest that the actor may read stands in.
        known = latest_first(readable_submissions(actor, setup.entry), league).first()
        setup.start = known.sheet if known else setup.start
    elif actor.player:
        mine = league.entries.taking_room().filter(owner=actor.player)
        setup.entries = list(mine.order_by("pk"))
        latest = library(actor).filter(game=league.game).only("name").order_by("-updated_at")
        setup.characters = list(latest[:CHARACTERS_OFFERED])
        if len(setup.entries) == 1 == league.entries_per_player:
            setup.entry = setup.entries[0]
    try:
        open_stage_of(league)
    except Conflict as refusal:
        setup.closed = str(refusal)
