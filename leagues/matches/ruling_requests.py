"""Reading what an organiser asks to rule, by names, into the details that a ruling records."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from engine.games import get_game
from engine.season.rulings import RecordedRulings, Scope, in_force
from engine.text.i18n import listed
from engine.text.remarks import IllegalError, InputError, Remark, located
from engine.values import Json
from leagues.errors import Conflict, invalid
from leagues.matches.models import Match, Ruling
from leagues.matches.selectors.searching import matches_in
from leagues.names import find_named
from leagues.seasons.models import Stage
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.tables import finish_of

# The keys that each kind needs, and those that it may have.
KEYS: dict[str, tuple[set[str], set[str]]] = {
    Ruling.Kind.DISQUALIFY: ({"entry", "penalty"}, {"scope"}),
    Ruling.Kind.OVERRULE: ({"winner"}, {"match", "between", "round"}),
    Ruling.Kind.BREAK_TIE: ({"entries"}, set()),
    Ruling.Kind.REPLAY: (set(), {"rules_version"}),
    Ruling.Kind.UNDO: ({"undoes"}, set()),
}


def check_keys(kind: str, asked: Mapping[str, Any]) -> None:
    needed, optional = KEYS[kind]
    problems = [
        Remark(code, message % {"kind": kind, "key": key}, (key,))
        for code, keys, message in [
            ("required", needed - asked.keys(), _("A ruling of kind '%(kind)s' needs '%(key)s'.")),
            (
                "not_for_kind",
                asked.keys() - needed - optional,
                _("A ruling of kind '%(kind)s' takes no '%(key)s'."),
            ),
        ]
        for key in sorted(keys)
    ]
    if kind == Ruling.Kind.OVERRULE and ("match" in asked) == ("between" in asked):
        message = _("Give either the match's id as 'match', or its two characters as 'between'.")
        problems.append(Remark("required", message, ("match",)))
    if problems:
        raise IllegalError(problems)


def read_ruling(stage: Stage, recorded_rulings: RecordedRulings, kind: str, asked: Mapping[str, Any]) -> Json:
    check_keys(kind, asked)
    lineup = dict(lineup_of(stage).values_list("name", "entry"))
    match kind:
        case Ruling.Kind.DISQUALIFY:
            return _disqualify(recorded_rulings, _one(asked["entry"], lineup, "entry"), asked)
        case Ruling.Kind.OVERRULE:
            return _overrule(_match(stage, lineup, asked), asked["winner"])
        case Ruling.Kind.BREAK_TIE:
            return _break_tie(stage, lineup, asked["entries"])
        case Ruling.Kind.REPLAY:
            return _replay(stage, asked.get("rules_version"))
    if asked["undoes"] not in in_force(recorded_rulings):
        message = _(
            "This stage has no ruling %(number)d in force. To bring back an undone ruling, make it again."
        )
        raise Conflict("not_in_force", message % {"number": asked["undoes"]}, "undoes")
    return {"undoes": asked["undoes"]}


def _one(name: str, known: Mapping[str, int], key: str) -> int:
    try:
        return find_named([name], known)[0]
    except InputError as error:
        raise invalid("no_such_entry", str(error), key) from None


def _disqualify(recorded_rulings: RecordedRulings, entry: int, asked: Mapping[str, Any]) -> Json:
    for number, (kind, details) in in_force(recorded_rulings).items():
        if kind == Ruling.Kind.DISQUALIFY and details["entry"] == entry:
            message = _("Ruling %(number)d has disqualified this entry. To change its terms, undo it first.")
            raise Conflict("already_disqualified", message % {"number": number}, "entry")
    return {
        "entry": entry,
        "penalty": asked["penalty"],
        "scope": Scope(asked.get("scope", Scope.LEAGUE)).value,
    }


def _match(stage: Stage, lineup: Mapping[str, int], asked: Mapping[str, Any]) -> Match:
    key = "match" if "match" in asked else "between"
    if key == "match":
        matches = matches_in([stage]).filter(pk=asked["match"])
    else:
        with located(key):
            entries = find_named(asked["between"], lineup)
        places = list(stage.places.filter(entry__in=entries).values_list("pk", flat=True))
        matches = matches_in([stage], between=(places, places))
    found = list(matches.filter(round=asked["round"]) if "round" in asked else matches)
    if not found:
        raise invalid("no_such_match", _("No such match stands in this stage."), key)
    if len(found) > 1:
        message = _("They met in rounds %(rounds)s. Say which round.")
        # A bracket shows its rounds' names, and not the numbers that are asked for here.
        is_named = stage.plan.format.is_knockout
        rounds = (f"{each.round} ({each.name.heading})" if is_named else str(each.round) for each in found)
        raise invalid("several_matches", message % {"rounds": listed(rounds)}, "round")
    return found[0]


def _overrule(match: Match, winner: str | None) -> Json:
    if match.a.disqualified or match.b.disqualified:
        raise Conflict("entry_disqualified", _("A disqualification decides this match. Undo that first."))
    sides = {match.a.name: match.a.entry_id, match.b.name: match.b.entry_id}
    try:
        won = None if winner is None else find_named([winner], sides)[0]
    except InputError:
        message = _("The winner must be '%(a)s' or '%(b)s', or nobody for a draw.")
        raise invalid("not_in_match", message % {"a": match.a.name, "b": match.b.name}, "winner") from None
    return {
        "group": match.group,
        "round": match.round,
        "slot": match.slot,
        "entries": list(sides.values()),
        "winner": won,
    }


def _break_tie(stage: Stage, lineup: Mapping[str, int], names: Sequence[str]) -> Json:
    with located("entries"):
        entries = find_named(names, lineup)
    finish = finish_of(stage)
    table = finish.table
    named, first = {table[entry].entrant for entry in entries}, table[entries[0]]
    in_group = {row.entrant for row in table.values() if (row.group, row.rank) == (first.group, first.rank)}
    across = next((set(tied) for tied in finish.placings() if first.entrant in tied), set())
    if first.disqualified or named not in (in_group, across):
        level = in_group if len(in_group) > 1 and named <= in_group else across
        others = [name for name, entry in lineup.items() if table[entry].entrant in level]
        if len(others) > 1:
            message = _("Name everyone in the tie, best first, and nobody else: %(names)s.")
        else:
            message = _("'%(first)s' is in no unbroken tie.")
        raise invalid("not_a_tie", message % {"names": listed(others), "first": names[0]}, "entries")
    return {"entries": entries}


def _replay(stage: Stage, version: int | None) -> Json:
    newest, present = get_game(stage.league.game).version, stage.game.version
    version = version or newest
    if not present < version <= newest:
        message = _(
            "A replay needs a newer rules version. This stage was played under version %(present)d, "
            "and the newest is %(newest)d."
        )
        raise Conflict("no_newer_rules", message % {"present": present, "newest": newest}, "rules_version")
    return {"rules_version": version}
