"""Reading a sheet's words, parts, lines and troops. Each reader notes its problem and hands back None."""

import re
from collections.abc import Collection, Mapping

from engine.mech import japanese
from engine.mech.catalogue import FACTIONS, MAX_DISTANCE
from engine.mech.modules.troops import ORDERS
from engine.mech.sheet import (
    ACTIONS,
    CONDITIONS,
    DISTANCE_CONDITIONS,
    SLOT_CHOICES,
    TROOPS,
    WEAPON_SLOTS,
    Line,
    Part,
    Troop,
)
from engine.text.fields import Problems, fold, show
from engine.text.i18n import gettext as _
from engine.text.remarks import Location

_LONGEST_PHRASE = 200
_ARROW = re.compile(r"[-−–ー=] ?>|[→⇒]")
_DISTANCE = re.compile(r"(?<=[a-z])(?=\d)")
_JAPANESE_PREFIX = re.compile("|".join(japanese.PREFIXES))
_JAPANESE_DISTANCE = re.compile(rf"(?:最寄りの敵が)?距離 ?(\S+?) ?({'|'.join(japanese.DISTANCES)})")


def _tidy(value: object) -> str:
    """Empty for whatever cannot be a phrase."""
    text = " ".join(value.split()) if isinstance(value, str) else ""
    return fold(text) if len(text) <= _LONGEST_PHRASE else ""


def read_word(
    value: object,
    choices: Collection[str],
    what: str,
    where: Location,
    problems: Problems,
    synonyms: Mapping[str, str] = japanese.WORDS,
) -> str | None:
    typed = _tidy(value)
    if (word := synonyms.get(typed, typed)) in choices:
        return word
    in_japanese = [name for name, word in synonyms.items() if word in choices]
    advice = problems.advice(value, [*choices, *in_japanese], offered=choices)
    if value is None:
        message = _("%(what)s is missing. %(advice)s")
        problems.add("missing", where, message, what=what, advice=advice)
    else:
        message = _("%(what)s cannot be %(value)s. %(advice)s")
        problems.add("unknown_word", where, message, what=what, value=show(value), advice=advice)
    return None


def read_part(
    value: object, slot: str, faction: str, what: str, where: Location, problems: Problems
) -> Part | None:
    """`faction` is the mech's, which a weapon takes unless it names its own."""
    words = _JAPANESE_PREFIX.sub(r"\g<0> ", _tidy(value)).split()
    before, typed = [japanese.PREFIXES.get(word, word) for word in words[:-1]], words[-1] if words else value
    name = read_word(typed, SLOT_CHOICES[slot], what, where, problems)
    if marked := before[:1] == ["marked"]:
        del before[0]
    is_weapon = slot in WEAPON_SLOTS
    if len(before) > 1 or (before and before[0] not in FACTIONS):
        message = _("%(what)s must read '[marked] [faction] name', as in %(example)s, not %(value)s.")
        example = show(str(Part(name or SLOT_CHOICES[slot][0], "east" if is_weapon else None, marked=True)))
        problems.add("bad_part", where, message, what=what, example=example, value=show(value))
    elif before and not is_weapon:
        message = _("%(what)s names a faction, which only a weapon has. Remove %(word)s.")
        problems.add("needless_faction", where, message, what=what, word=show(before[0]))
    if name is None:
        return None
    own = next((word for word in before if word in FACTIONS), faction)
    return Part(name, own if is_weapon else None, marked)


def read_line(value: object, mech: int, index: int, problems: Problems) -> Line | None:
    where, place = ("mechs", mech, "doctrine", index), {"mech": mech + 1, "line": index + 1}
    halves = [half.strip() for half in _ARROW.split(_tidy(value))]
    if len(halves) != 2:
        message = _(
            "Doctrine line %(line)d of mech %(mech)d must read 'condition -> action', "
            "as in 'near 1 -> fire', not %(value)s."
        )
        problems.add("bad_line", where, message, value=show(value), **place)
        return None
    typed, number = _split_condition(halves[0])
    what = _("The condition in doctrine line %(line)d of mech %(mech)d") % place
    condition = read_word(typed or None, CONDITIONS, what, where, problems, japanese.CONDITIONS)
    distance = None
    if condition in DISTANCE_CONDITIONS:
        what = _("The distance in doctrine line %(line)d of mech %(mech)d") % place
        distance = problems.number(number or None, (0, MAX_DISTANCE), what, where)
    elif condition and number:
        message = _("%(what)s takes no distance. Remove %(word)s.")
        problems.add("needless_distance", where, message, what=what, word=show(number))
    what = _("The action in doctrine line %(line)d of mech %(mech)d") % place
    action = read_word(halves[1] or None, ACTIONS, what, where, problems)
    return Line(condition, distance, action) if condition and action else None


def read_troop(value: object, index: int, problems: Problems) -> Troop | None:
    """`kind -> order`, or the kind alone."""
    where, number = ("troops", index), {"troop": index + 1}
    typed, *rest = [half.strip() for half in _ARROW.split(_tidy(value), maxsplit=1)]
    kind = read_word(typed or value, TROOPS, _("Troop %(troop)d") % number, where, problems)
    what = _("The order of troop %(troop)d") % number
    order = read_word(rest[0] or None, ORDERS, what, where, problems) if rest else ORDERS[0]
    return Troop(kind, order) if kind and order else None


def _split_condition(text: str) -> tuple[str, str]:
    """Its word, and any distance."""
    if match := _JAPANESE_DISTANCE.fullmatch(text):
        return japanese.DISTANCES[match[2]], match[1]
    word, _space, number = _DISTANCE.sub(" ", text).partition(" ")
    return word, number
