"""A gauntlet's field, from sheets, a league file or a bundle."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.documents import MAX_LEAGUE_CHARS, read_document
from engine.game import AnyGame, Json
from engine.games import DEFAULT_GAME, GAMES, get_game
from engine.i18n import gettext as _
from engine.lineup import rules_at_lock
from engine.proof.reading import read_bundle
from engine.remarks import InputError, MalformedError, Remark
from engine.spelling import as_list, in_plain_figures, keyword, under
from engine.stages import Format, Plan, read_plan
from engine.stages.recorded_rulings import rulings_for
from engine.standings.criteria import ALIASES, CRITERIA
from flipflop.cli.files import has_stages, is_bundle, naming
from flipflop.cli.lab.searching import lab_of
from flipflop.cli.sheet_files import game_for, rules_from, sheets_in
from leagues.errors import invalid
from leagues.names import name_key


@dataclass(frozen=True)
class Gathered:
    game: AnyGame
    rules: Any
    sheets: Sequence[Any]
    options: Json = field(default_factory=dict)
    """For `gauntlet`: the plan, owners and rulings."""


def gather(
    mine: Mapping[Path, str],
    texts: Mapping[Path, str],
    stage: int | None,
    group: int | None,
    rules_file: Path | None,
    budget: int | None,
) -> Gathered:
    """The field in `texts`, or with none the built-in field of the game that `mine` is for."""
    for path, text in texts.items():
        with naming(path):
            if league := _league_in(text, stage, group):
                if len(texts) > 1 or rules_file or budget is not None:
                    raise invalid("not_alone", _("A league brings its own field and rules. Give it alone."))
                lab_of(league.game)
                return league
    if stage or group:
        raise invalid("needs_league", _("--stage and --group need a league file or a bundle."))
    game = game_for({**mine, **texts})
    lab, rules = lab_of(game), rules_from(rules_file, budget, game)
    return Gathered(game, rules, list(sheets_in(texts, game, rules).values()) or lab.field(rules))


def _league_in(text: str, stage: int | None, group: int | None) -> Gathered | None:
    """None if the text is neither a bundle nor a league file, and so may be a sheet."""
    try:
        if is_bundle(text):
            return _from_bundle(read_bundle(text.encode()), stage, group)
        try:
            document = read_document(text, max_chars=MAX_LEAGUE_CHARS)
        except InputError:
            if has_stages(text):
                raise
            return None
        if not isinstance(document, dict) or not keyword("stages", document):
            return None
        return _from_league_file(document, stage, group)
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError):
        message = _(
            "This file is damaged. `flipflop run` checks a league file, and `flipflop verify` a bundle."
        )
        raise MalformedError([Remark("damaged_file", message)]) from None


def _from_bundle(bundle: Json, number: int | None, group: int | None) -> Gathered:
    stage = _chosen([each for each in bundle["stages"] if each["lineup"]], number, default=-1)
    game = get_game(bundle["league"]["game"], stage["rules_version"])
    seated = [place for place in stage["lineup"] if place["seed"] and group in (None, place["group"])]
    if not seated:
        raise invalid("no_such_group", _("This stage has no group %(group)d.") % {"group": group})
    seated.sort(key=lambda place: place["seed"])
    recorded_rulings = [(ruling["kind"], ruling["details"]) for ruling in stage["rulings"]]
    rulings = rulings_for(recorded_rulings, [place["entry"] for place in seated])
    owners = [place["shared_owner"] for place in seated]
    options = {"plan": read_plan(stage["plan_settings"]), "owners": owners, "rulings": rulings}
    sheets = [game.load_sheet(place["sheet"]) for place in seated]
    return Gathered(game, game.read_rules(stage["rules"]), sheets, options)


def _from_league_file(league: Json, number: int | None, group: int | None) -> Gathered:
    """The entries as they are written: nothing is played first, so nobody has qualified or levelled up."""
    if group is not None:
        raise invalid("needs_bundle", _("Only a bundle has groups. Leave --group out."))
    stages = list(under(league, "stages"))
    stage = _chosen(stages, number, default=0)
    game = get_game(_word(under(league, "game") or DEFAULT_GAME, GAMES))
    budgets = [under(each, "budget") for each in stages[: number or 1]]
    rules = rules_at_lock(game, under(league, "rules") or {}, budgets)
    entries = under(league, "entries") or []
    players = [name_key(under(entry, "player") or "") for entry in entries]
    owners = [players.index(player) + 1 if player else 0 for player in players]
    sheets = [_sheet_of(number, entry, game, rules) for number, entry in enumerate(entries, 1)]
    return Gathered(game, rules, sheets, {"plan": _plan_of(stage), "owners": owners})


def _plan_of(stage: Json) -> Plan:
    """Only what bears on a gauntlet. The reader of whole stages needs Django, and so a data folder."""
    if not isinstance(stage, dict):
        raise TypeError("A stage is a mapping.")
    points = [float(in_plain_figures(award)) for award in as_list(under(stage, "points") or [])]
    criteria = [_word(each, [*CRITERIA, *ALIASES]) for each in as_list(under(stage, "criteria") or [])]
    format = _word(under(stage, "format") or Format.ROUND_ROBIN, Format)
    return read_plan({"format": format, "points": points or None, "criteria": criteria or None})


def _word(typed: str, words: Iterable[str]) -> str:
    """One that is not known is left for its reader to refuse."""
    return keyword(typed, words) or typed.strip()


def _sheet_of(number: int, entry: Json, game: AnyGame, rules: Any) -> Any:
    with naming(_("Entry no. %(number)d") % {"number": number}):
        return game.read_sheet(under(entry, "sheet"), rules)


def _chosen(stages: Sequence[Json], number: int | None, default: int) -> Json:
    if not stages or (number or 0) > len(stages):
        message = _("This file has no sheets for stage %(number)d.") % {"number": number or 1}
        raise invalid("no_such_stage", message)
    return stages[number - 1 if number else default]
