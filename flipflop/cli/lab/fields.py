"""The opponents of a gauntlet or a search, from sheets, a league file or a bundle."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, GAMES, get_game
from engine.house_rules import tidy_house_rules, tidy_stage_rules
from engine.proof.reading import read_bundle
from engine.season.state import rules_at_lock
from engine.stages import Format, Plan, read_plan
from engine.standings.criteria import ALIASES, CRITERIA
from engine.text.documents import MAX_LEAGUE_CHARS, read_document
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, MalformedError, Remark
from engine.text.spelling import as_list, in_plain_figures, keyword, under
from engine.values import Json, Levels
from flipflop.cli.files import has_stages, is_bundle, naming
from flipflop.cli.lab import bundles
from flipflop.cli.lab.searching import Opponents, chosen_stage
from flipflop.cli.sheet_files import game_for, rules_from, sheets_in
from leagues.errors import invalid
from leagues.names import name_key


def gather(
    mine: Mapping[Path, str],
    texts: Mapping[Path, str],
    stage: int | None,
    group: int | None,
    rules_file: Path | None,
    budget: int | None,
    *,
    entry: str | None = None,
    looks_ahead: bool = False,
) -> Opponents:
    """The field in `texts`, or with none the built-in field of the game that `mine` is for.

    A bundle's is that of its coming stage: for an `entry`, or if it `looks_ahead` and no stage is named.
    """
    for path, text in texts.items():
        with naming(path):
            if league := _league_in(text, stage, group, entry, looks_ahead):
                if len(texts) > 1 or rules_file or budget is not None:
                    raise invalid("not_alone", _("A league brings its own field and rules. Give it alone."))
                return league
    _refuse_entry(entry)
    if stage or group:
        raise invalid("needs_league", _("--stage and --group need a league file or a bundle."))
    game = game_for({**mine, **texts})
    rules = rules_from(rules_file, budget, game)
    return Opponents(game, rules, list(sheets_in(texts, game, rules).values()) or game.field(rules), Plan())


def _refuse_entry(entry: str | None) -> None:
    if entry is not None:
        raise invalid("needs_bundle", _("--entry needs a bundle, which knows what the entry has earned."))


def _league_in(
    text: str, stage: int | None, group: int | None, entry: str | None, looks_ahead: bool
) -> Opponents | None:
    """None if the text is neither a bundle nor a league file, and so may be a sheet."""
    try:
        if is_bundle(text):
            bundle = read_bundle(text.encode())
            if entry is not None or (looks_ahead and stage is None and bundles.coming_stage(bundle)):
                return bundles.as_expected(bundle, stage, group, entry)
            return bundles.as_played(bundle, stage, group)
        try:
            document = read_document(text, max_chars=MAX_LEAGUE_CHARS)
        except InputError:
            if has_stages(text):
                raise
            return None
        if not isinstance(document, dict) or not keyword("stages", document):
            return None
        _refuse_entry(entry)
        return _from_league_file(document, stage, group)
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError):
        message = _(
            "This file is damaged. `flipflop run` checks a league file, and `flipflop verify` a bundle."
        )
        raise MalformedError([Remark("damaged_file", message)]) from None


def _from_league_file(league: Json, number: int | None, group: int | None) -> Opponents:
    """The entries as they are written: nothing is played first, so nobody has qualified or levelled up."""
    if group is not None:
        raise invalid("needs_bundle", _("Only a bundle has groups. Leave --group out."))
    stages = list(under(league, "stages"))
    stage = chosen_stage(stages, number, default=0)
    automatic = _word(str(under(league, "levels") or ""), Levels) == Levels.AUTOMATIC
    if automatic and (number or 1) > 1:
        message = _(
            "Levels are automatic here, so the earlier stages decide this stage's sheets. "
            "Play them with `flipflop run --bundle FILE`, and give that bundle."
        )
        raise invalid("needs_bundle", message)
    game = get_game(_word(under(league, "game") or DEFAULT_GAME, GAMES))
    budgets = [under(each, "budget") for each in stages[: number or 1]]
    house_rules = tidy_house_rules(game, under(league, "rules") or {})
    own = tidy_stage_rules(game, under(stage, "rules") or {}, house_rules)
    rules = rules_at_lock(game, house_rules, budgets, own)
    entries = under(league, "entries") or []
    players = [name_key(under(entry, "player") or "") for entry in entries]
    owners = [players.index(player) + 1 if player else 0 for player in players]
    sheets = [_sheet_of(number, entry, game, rules) for number, entry in enumerate(entries, 1)]
    return Opponents(game, rules, sheets, _plan_of(stage), {"owners": owners}, automatic=automatic)


def _plan_of(stage: Json) -> Plan:
    """Only what bears on the lab. The reader of whole stages needs Django, and so a data folder."""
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
