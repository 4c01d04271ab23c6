"""League files: the API's league, plus `entries`, `challengers`, a `seed`, and each stage's `rulings`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from api.problems import faults_of
from api.serializers.base import PlayerName, Settings, SheetField
from api.serializers.leagues import LeagueIn
from api.serializers.rulings import RulingIn
from api.serializers.stages import StageIn
from engine.games import DEFAULT_GAME, get_game, read_sent
from engine.house_rules import laid_over, tidy_house_rules
from engine.text.documents import MAX_LEAGUE_CHARS, read_despite_repeats
from engine.text.remarks import IllegalError, InputError, MalformedError, Remark, located
from engine.text.spelling import keyword, spelling, under
from engine.values import Json
from leagues.errors import Refusal, invalid
from leagues.matches.ruling_requests import check_keys
from leagues.names import find_named
from leagues.players.actors import OPERATOR
from leagues.rosters.cells import on_row
from leagues.rosters.namesakes import Answers
from leagues.rosters.outcomes import Outcome
from leagues.rosters.services import import_roster
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import free_slug, get_league
from leagues.seasons.selectors.tables import coming_fields
from leagues.seasons.services.eligibility import MOST_ENTRIES, MOST_STAGES, name_clashes
from leagues.seasons.services.leagues import create_league
from leagues.seasons.services.stages import change_stage, configure_stage
from leagues.seasons.services.submitting import Guest, enter_guests
from leagues.seasons.times import read_time_zone


class _EntryInFile(Settings):
    player = PlayerName(max_length=150, required=False, allow_blank=True, allow_null=True)
    same_player = serializers.BooleanField(required=False, allow_null=True)
    sheet = SheetField()


class _StageInFile(StageIn):
    rulings = serializers.ListField(child=RulingIn(), required=False)


class _LeagueFile(LeagueIn):
    slug = serializers.SlugField(max_length=60, required=False)
    seed = serializers.CharField(source="stated_seed", max_length=200, required=False)
    stages = serializers.ListField(child=_StageInFile(), min_length=1, max_length=MOST_STAGES)
    entries = serializers.ListField(child=_EntryInFile(), required=False)
    challengers = serializers.ListField(child=_EntryInFile(), required=False, max_length=MOST_ENTRIES)


@dataclass(frozen=True)
class StoredFile:
    league: League
    rulings: list[list[Json]]
    """For each stage, to be made once it has been played."""
    roster: list[Outcome]
    challengers: list[Guest]
    """Each plays one repeat of the hill, in turn."""


def store_league(
    text: str, *, slug: str | None = None, roster: bytes | None = None, answers: Answers | None = None
) -> StoredFile:
    """Store the file's league with its entries and then the roster's as guests, whole or not at all."""
    document, repeats = read_despite_repeats(text, max_chars=MAX_LEAGUE_CHARS)
    if not isinstance(document, dict):
        message = _("A league file needs the keys name, stages and entries, each at the start of a line.")
        raise MalformedError([Remark("not_a_league", message)])
    with in_file(), _with_every_fault(document, repeats):
        return _store(document | ({"slug": slug} if slug else {}), roster, answers)


@contextmanager
def in_file(*parents: str | int) -> Iterator[None]:
    """Begin each problem's message with its place in the file, such as `entries #3 sheet`."""
    try:
        yield
    except (InputError, Refusal) as error:
        raise IllegalError(_placed(problem.under(*parents)) for problem in error.problems) from None


@contextmanager
def _with_every_fault(document: Json, repeats: list[Remark]) -> Iterator[None]:
    """Storing stops at the first step that fails, so the rest of the file is then checked too."""
    problems = list(repeats)
    with located(gather=problems), transaction.atomic():
        yield
        if repeats:
            raise IllegalError([])
    if problems:
        told = {problem.location[:3] for problem in problems[len(repeats) :]}
        raise IllegalError(
            problems + [new for new in further_faults(document) if new.location[:3] not in told]
        )


def _store(document: Json, roster: bytes | None, answers: Answers | None) -> StoredFile:
    serializer = _LeagueFile(data=document)
    if not serializer.is_valid():
        raise IllegalError(faults_of(serializer.errors))
    settings = dict(serializer.validated_data)
    if roster is None and "entries" not in settings:
        raise invalid("required", _("List the entries, or give a roster with --roster."), "entries")
    guests, challengers = (
        [
            Guest(each["sheet"], each.get("player") or "", each.get("same_player"))
            for each in settings.pop(key, [])
        ]
        for key in ("entries", "challengers")
    )
    # Both name entries, so they wait for those.
    rulings = [stage.pop("rulings", []) for stage in settings["stages"]]
    seeds = [stage.pop("seeds", []) for stage in settings["stages"]]

    league = _create_without_dates(settings)
    with located("entries"):
        enter_guests(league=league, actor=OPERATOR, guests=guests)
    rows = []
    if roster is not None:
        rows = import_roster(league=league, actor=OPERATOR, file=roster, answers=answers).outcomes

    problems = _ready_stages(league, seeds, rulings)
    for index, message in _illegal_later(league, [guest.sheet for guest in guests]):
        problems.append(Remark("illegal_later", message, ("entries", index, "sheet")))
    problems += _check_challengers(league, challengers)
    imported = [each.row for each in rows if each.receipt]
    for index, message in _illegal_later(league, [row.sheet for row in imported]):
        problems.append(on_row(imported[index].number, "illegal_later", message))
    if problems:
        raise IllegalError(problems)
    return StoredFile(get_league(OPERATOR, league.slug), rulings, rows, challengers)


def _create_without_dates(settings: Json) -> League:
    """A file's dates are checked, but it is played at once."""
    slug = settings.pop("slug", None) or free_slug(settings["name"])
    league = create_league(actor=OPERATOR, slug=slug, **settings)
    for stage in league.recent_stages:
        dates: Json = {} if stage.opened_at else {"opens_at": None}
        change_stage(stage=stage, actor=OPERATOR, deadline=None, **dates)
    return get_league(OPERATOR, league.slug)


def _ready_stages(league: League, seeds: list[list[Any]], rulings: list[list[Json]]) -> list[Remark]:
    """Seed each stage, and find what would stop it or its rulings in play."""
    problems: list[Remark] = []
    names = dict(league.entries.values_list("name", "pk"))
    for index, (stage, size) in enumerate(coming_fields(league, len(names))):
        with located("stages", index, gather=problems):
            change_stage(stage=stage, actor=OPERATOR, seeds=seeds[index])
        if size < stage.plan.smallest_field:
            message = _("This stage needs at least %(needed)d entrants, and would have %(size)d.")
            message %= {"needed": stage.plan.smallest_field, "size": size}
            problems.append(Remark("too_few_entrants", message, ("stages", index)))
        for number, ruling in enumerate(rulings[index]):
            with located("stages", index, "rulings", number, gather=problems):
                _check_ruling(ruling, names)
    return problems


def _check_challengers(league: League, challengers: list[Guest]) -> list[Remark]:
    """As far as can be known before the hill is played: a copy shows only then."""
    hill, problems = get_league(OPERATOR, league.slug).recent_stages[-1], list[Remark]()
    if challengers and not hill.plan.repeat:
        message = _(
            "Only a hill has challengers. Give the last stage 'repeat: true', or list these as entries."
        )
        return [Remark("needs_hill", message, ("challengers",))]
    names = {}
    for index, guest in enumerate(challengers):
        with located("challengers", index, "sheet", gather=problems):
            sheet = read_sent(hill.game, guest.sheet, hill.rules_in_force())
            hill.game.admit(sheet, [], hill.rules_in_force(), league.growth)
            names[index] = hill.game.sheet_name(sheet), guest.player
    clashes = name_clashes(league, list(names.values()))
    return problems + [clash.under("challengers", list(names)[at]) for at, clash in clashes.items()]


def _check_ruling(ruling: Json, names: dict[str, int]) -> None:
    """As far as can be known before its stage is played."""
    check_keys(
        ruling["kind"], {key: ruling[key] for key in ruling.keys() - {"kind", "reason", "replay_later"}}
    )
    for key in ("entry", "winner", "between", "entries"):
        named = ruling.get(key) or []
        try:
            find_named([named] if isinstance(named, str) else named, names)
        except InputError as error:
            raise invalid("no_such_entry", str(error), key) from None


def _illegal_later(league: League, sheets: Sequence[Any]) -> Iterator[tuple[int, str]]:
    """An entry has one sheet, which must fit every stage's rules. Yields each misfit's index, and why."""
    stages = get_league(OPERATOR, league.slug).recent_stages
    for before, stage in pairwise(stages):
        if (rules := stage.rules_in_force()) in (before.rules_in_force(), stages[0].rules_in_force()):
            continue
        for index, sheet in enumerate(sheets):
            try:
                stage.game.read_sheet(sheet, rules)
            except InputError as error:
                message = _("It cannot play in '%(stage)s'. %(problem)s")
                yield index, message % {"stage": stage.name, "problem": error}


def _placed(problem: Remark) -> Remark:
    path = problem.location
    if path[:1] == ("rows",) and len(path) > 1:  # A roster's messages begin with their row.
        return problem
    if "sheet" in path:  # A sheet's own messages say the rest.
        path = path[: path.index("sheet") + 1]
    place = " ".join(f"#{part + 1}" if isinstance(part, int) else part for part in path)
    return Remark(problem.code, f"{place}: {problem.message}" if place else problem.message, problem.location)


def further_faults(document: Json) -> list[Remark]:
    """Each part is judged alone, and not at all if it depends on a setting that is itself at fault."""
    problems: list[Remark] = []
    settings, unsound = _sound_settings(LeagueIn(), document)
    league = League(game=settings.get("game", DEFAULT_GAME))
    game = get_game(league.game)
    with located("time_zone", gather=problems):
        league.time_zone = read_time_zone(settings.get("time_zone", "UTC"))
    house_rules = None
    with located("rules", gather=problems):
        house_rules = tidy_house_rules(game, settings.get("rules", {}))

    for index, typed in enumerate(_items(document, "stages")[:MOST_STAGES]):
        plan, faulty = _sound_settings(StageIn(), typed)
        plan.pop("seeds", None)
        if "format" in faulty:
            plan = {key: plan[key] for key in plan.keys() & {"deadline", "opens_at", "budget", "rules"}}
        stage = Stage(league=league, number=index + 1)
        with located("stages", index, gather=problems):
            configure_stage(stage, plan)
        if index == 0:
            unsound |= faulty & {"budget", "rules"}
            if house_rules is not None and plan.get("budget") is not None:
                house_rules["budget"] = plan["budget"]
            house_rules = None if house_rules is None else laid_over(house_rules, stage.house_rules)

    if house_rules is not None and not unsound & {"game", "rules", "budget"}:
        with located(gather=[]):  # A bad budget has been told of with its stage.
            rules = game.read_rules(house_rules)
            for index, entry in enumerate(_items(document, "entries")[:MOST_ENTRIES]):
                if isinstance(sheet := under(entry, "sheet"), str | Mapping):
                    with located("entries", index, "sheet", gather=problems):
                        game.read_sheet(sheet, rules)
    return problems


def _sound_settings(shape: Settings, typed: object) -> tuple[Json, set[str]]:
    """The settings that can be read, and the names of those that were attempted and cannot."""
    sound, attempted = {}, set()
    for key, value in typed.items() if isinstance(typed, Mapping) else ():
        if name := keyword(key, shape.fields):
            attempted.add(name)
            with suppress(ValidationError):
                sound[name] = shape.fields[name].run_validation(shape.tidy(name, value))
        else:
            attempted.update(get_close_matches(spelling(key), list(shape.fields), n=1))
    return sound, attempted - sound.keys()


def _items(document: Json, name: str) -> list[Any]:
    items = under(document, name)
    return items if isinstance(items, list) else []
