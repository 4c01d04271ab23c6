"""Reading a squad from YAML, JSON or a mapping, and finding everything that is wrong with it."""

from collections.abc import Mapping
from typing import Any

from engine.mech import japanese
from engine.mech.catalogue import FACTIONS, FRAMES, LEGS
from engine.mech.legality import check_build
from engine.mech.modules.troops import MAX_TROOPS
from engine.mech.phrases import read_line, read_part, read_troop, read_word
from engine.mech.rules import ORIGINAL, Rules
from engine.mech.sheet import (
    CHEST,
    CREWS,
    MAX_LINES,
    MAX_MECHS,
    SECTIONS,
    SLOTS,
    TARGETS,
    Line,
    Mech,
    Squad,
    Troop,
)
from engine.sheets import parse, read_as_typed, read_name
from engine.text.fields import MAX_KEYS, Problems
from engine.text.i18n import gettext as _
from engine.text.remarks import IllegalError, Location, MalformedError, Remark

_MECH_KEYS = ("frame", "legs", "faction", *SLOTS, "crew", "plates", "target", "aim", "doctrine")
_SECTION_LIMITS = (SECTIONS[0], SECTIONS[-1])


def read_sheet(source: str | Mapping[str, Any], rules: Rules = ORIGINAL) -> Squad:
    """A legal squad.

    Raises `MalformedError` if some of it cannot be read, else `IllegalError`, with every problem found.
    """
    return read_as_typed(source, lambda each: _read_exactly(each, rules, to_admit=False))


def read_to_admit(source: str | Mapping[str, Any], rules: Rules) -> Squad:
    """The same, but a squad that is sound apart from its build is returned, for `admit` to judge whole."""
    return read_as_typed(source, lambda each: _read_exactly(each, rules, to_admit=True))


def _read_exactly(source: str | Mapping[str, Any], rules: Rules, to_admit: bool) -> Squad:
    problems = Problems()
    document = parse(source, problems) if isinstance(source, str) else source
    if not isinstance(document, Mapping):
        message = _("This is not a squad's sheet. Give name and mechs in YAML or JSON.")
        raise MalformedError([Remark("not_a_sheet", message)])
    error = MalformedError if problems.found else IllegalError

    given = problems.mapping(document, ("name", "mechs", "troops"), _("The sheet"), (), japanese.SHEET_KEYS)
    name = read_name(given, problems)
    mechs = _read_mechs(given.get("mechs"), problems)
    troops = _read_troops(given.get("troops"), problems)
    if problems.found or not to_admit:
        check_build(mechs, troops, rules, problems)
    if problems.found or name is None:
        raise error(problems.found)
    return Squad(name, tuple(mech for mech in mechs if mech), troops=troops)


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _read_list(
    value: object, limit: int, what: str, where: Location, example: str, problems: Problems
) -> list[Any]:
    """From one item to `limit`. A list that is a little too long is still read, for its other problems."""
    if _is_blank(value) or value in ([], ()):
        message = _("%(what)s needs 1 to %(limit)d items, such as %(example)s.")
        problems.add("missing", where, message, what=what, limit=limit, example=example)
        return []
    items = problems.items(value, limit, what, where, example)
    return list(value if isinstance(value, list | tuple) and len(value) <= 2 * limit else items)


def _read_mechs(value: object, problems: Problems) -> list[Mech | None]:
    example = "[{frame: light, legs: biped, doctrine: [always -> centre]}]"
    items = _read_list(value, MAX_MECHS, _("The list of mechs"), ("mechs",), example, problems)
    return [_read_mech(item, index, problems) for index, item in enumerate(items)]


def _read_troops(value: object, problems: Problems) -> tuple[Troop, ...]:
    what, example = _("The list of troops"), "[infantry -> centre, tank -> advance]"
    items = problems.items(None if _is_blank(value) else value, MAX_TROOPS, what, ("troops",), example)
    return tuple(troop for index, item in enumerate(items) if (troop := read_troop(item, index, problems)))


def _read_mech(item: object, index: int, problems: Problems) -> Mech | None:
    """As much as could be read, with defaults for the rest, so that the build can still be checked."""
    where, number = ("mechs", index), {"mech": index + 1}
    typed = problems.mapping(item, _MECH_KEYS, _("Mech %(mech)d") % number, where, japanese.MECH_KEYS)
    if item is not None and (not isinstance(item, Mapping) or len(item) > MAX_KEYS):
        return None
    given = {key: value for key, value in typed.items() if not _is_blank(value)}

    def place(key: str) -> tuple[str, Location]:
        return _("Mech %(mech)d's '%(key)s'") % {**number, "key": key}, (*where, key)

    frame = read_word(given.get("frame"), FRAMES, *place("frame"), problems)
    legs = read_word(given.get("legs"), LEGS, *place("legs"), problems) or "tracks"
    faction = read_word(given.get("faction", "west"), FACTIONS, *place("faction"), problems) or "west"
    right, left, fcs, gear = (
        read_part(given[slot], slot, faction, *place(slot), problems) if slot in given else None
        for slot in SLOTS
    )
    crew = read_word(given["crew"], CREWS, *place("crew"), problems) if "crew" in given else None
    plates = _read_plates(given.get("plates"), index, *place("plates"), problems)
    target = read_word(given.get("target", "nearest"), TARGETS, *place("target"), problems) or "nearest"
    aim = problems.number(given.get("aim", CHEST), _SECTION_LIMITS, *place("aim")) or CHEST
    doctrine = _read_doctrine(given.get("doctrine"), index, *place("doctrine"), problems)
    if frame is None:
        return None
    return Mech(frame, legs, faction, right, left, fcs, gear, plates, target, aim, doctrine, crew)


def _read_plates(value: object, mech: int, what: str, where: Location, problems: Problems) -> tuple[int, ...]:
    plates: set[int] = set()
    for index, item in enumerate(problems.items(value, len(SECTIONS), what, where, "[1, 3, 4]")):
        plate = _("The section of plate %(plate)d of mech %(mech)d") % {"plate": index + 1, "mech": mech + 1}
        section = problems.number(item, _SECTION_LIMITS, plate, (*where, index))
        if section in plates:
            message = _("Mech %(mech)d has two plates on section %(section)d. Keep only one.")
            problems.add("repeated_plate", (*where, index), message, mech=mech + 1, section=section)
        elif section:
            plates.add(section)
    return tuple(sorted(plates))


def _read_doctrine(
    value: object, mech: int, what: str, where: Location, problems: Problems
) -> tuple[Line, ...]:
    items = _read_list(value, MAX_LINES, what, where, "[always -> fire, always -> advance]", problems)
    return tuple(line for index, item in enumerate(items) if (line := read_line(item, mech, index, problems)))
