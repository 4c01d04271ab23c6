"""What a sheet's keywords are called, in the reader's language."""

from functools import cache

from engine.mech.modules import MODULES
from engine.mech.sheet import Line, Part, Troop
from engine.text.i18n import language, pgettext


def module_titles() -> dict[str, str]:
    """Of every module: its name, rows, doctrine words and figures."""
    return _module_titles(language())


@cache
def _module_titles(_language: str) -> dict[str, str]:
    return {word: title for module in MODULES.values() for word, title in module.titles().items()}


def frame_name(frame: str) -> str:
    return {
        "light": pgettext("mech frame", "light"),
        "medium": pgettext("mech frame", "medium"),
        "heavy": pgettext("mech frame", "heavy"),
        "super": pgettext("mech frame", "super"),
    }[frame]


def legs_name(legs: str) -> str:
    return {
        "biped": pgettext("mech legs", "biped"),
        "multi": pgettext("mech legs", "multi-legged"),
        "tracks": pgettext("mech legs", "tracks"),
        "flight": pgettext("mech legs", "flight"),
    }[legs]


def item_name(item: str) -> str:
    names = {
        "mg": pgettext("mech item", "machine gun"),
        "rifle": pgettext("mech item", "rifle"),
        "sniper": pgettext("mech item", "sniper rifle"),
        "cannon": pgettext("mech item", "cannon"),
        "pile": pgettext("mech item", "pile driver"),
        "close": pgettext("mech item", "close fire control"),
        "far": pgettext("mech item", "far fire control"),
        "fine": pgettext("mech item", "fine fire control"),
        "link": pgettext("mech item", "link"),
        "jammer": pgettext("mech item", "jammer"),
        "plate": pgettext("mech item", "plate"),
    }
    return names.get(item) or module_titles()[item]


def faction_name(faction: str) -> str:
    return {
        "west": pgettext("mech faction", "west"),
        "east": pgettext("mech faction", "east"),
        "third": pgettext("mech faction", "third"),
    }[faction]


def slot_name(slot: str) -> str:
    return {
        "right": pgettext("mech slot", "right weapon"),
        "left": pgettext("mech slot", "left weapon"),
        "fcs": pgettext("mech slot", "fire control"),
        "gear": pgettext("mech slot", "gear"),
    }[slot]


def target_name(target: str) -> str:
    return {
        "nearest": pgettext("mech target", "nearest"),
        "weakest": pgettext("mech target", "weakest"),
        "lightest": pgettext("mech target", "lightest"),
        "heaviest": pgettext("mech target", "heaviest"),
    }[target]


def action_name(action: str) -> str:
    names = {
        "fire": pgettext("mech action", "fire"),
        "snipe": pgettext("mech action", "snipe"),
        "advance": pgettext("mech action", "advance"),
        "centre": pgettext("mech action", "centre"),
        "retreat": pgettext("mech action", "retreat"),
        "dodge": pgettext("mech action", "dodge"),
        "climb": pgettext("mech action", "climb"),
        "hide": pgettext("mech action", "hide"),
        "support": pgettext("mech action", "support"),
        "jam": pgettext("mech action", "jam"),
        "unjam": pgettext("mech action", "unjam"),
    }
    return names.get(action) or module_titles()[action]


def section_name(section: int) -> str:
    """Of a section's number, from 1."""
    return (
        pgettext("mech section", "chest"),
        pgettext("mech section", "waist"),
        pgettext("mech section", "right arm"),
        pgettext("mech section", "left arm"),
        pgettext("mech section", "right leg"),
        pgettext("mech section", "left leg"),
    )[section - 1]


def part_name(part: Part) -> str:
    grade = pgettext("mech grade", "marked") if part.marked else None
    return " ".join(filter(None, (grade, part.faction and faction_name(part.faction), item_name(part.name))))


def condition_name(condition: str, distance: int | str | None = None) -> str:
    names = {
        "always": pgettext("mech condition", "always"),
        "near": pgettext("mech condition", "enemy within %(distance)s"),
        "far": pgettext("mech condition", "no enemy nearer than %(distance)s"),
        "hurt": pgettext("mech condition", "when hurt"),
        "fired": pgettext("mech condition", "after firing"),
        "behind": pgettext("mech condition", "when behind"),
    }
    name = names.get(condition) or module_titles()[condition]
    return name % {"distance": "N" if distance is None else distance}


def line_name(line: Line) -> str:
    return f"{condition_name(line.condition, line.distance)} → {action_name(line.action)}"


def troop_name(troop: Troop) -> str:
    return f"{item_name(troop.kind)} → {action_name(troop.order)}"
