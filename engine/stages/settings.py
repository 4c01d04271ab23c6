"""Reading a stage's settings into a plan, and writing them back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from engine.stages.plan import (
    FIRST_METHOD,
    LARGEST_FIELD,
    LARGEST_GROUP,
    LARGEST_SWISS,
    MOST_ROUNDS,
    NEWEST_METHOD,
    Format,
    Grouping,
    Plan,
)
from engine.standings import DEFAULT_CRITERIA
from engine.standings.criteria import read_criteria
from engine.standings.points import read_points
from engine.text.fields import advice, show
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark, located
from engine.values import Json

PLAN_KEYS = (
    "format",
    "groups",
    "grouping",
    "promote",
    "third_place",
    "final_reset",
    "rounds",
    "rounds_per_matchday",
    "take",
    "take_per_group",
    "repeat",
    "points",
    "criteria",
)

ONLY_FOR = {
    "groups": Format.ROUND_ROBIN,
    "grouping": Format.ROUND_ROBIN,
    "promote": Format.ROUND_ROBIN,
    "third_place": Format.SINGLE_ELIMINATION,
    "final_reset": Format.DOUBLE_ELIMINATION,
    "rounds": Format.SWISS,
}
_HIGHEST = {
    "groups": LARGEST_FIELD // 2,
    "promote": LARGEST_GROUP,
    "rounds": LARGEST_SWISS,
    "rounds_per_matchday": MOST_ROUNDS,
    "take": LARGEST_FIELD,
    "take_per_group": LARGEST_FIELD,
}
_NEWER_KEYS = ("grouping", "promote", "rounds_per_matchday", "repeat")
_CRITERIA = {
    Format.ROUND_ROBIN: DEFAULT_CRITERIA,
    Format.SWISS: ("points", "buchholz", "sonneborn_berger", "hp_difference"),
}


def read_plan(settings: Mapping[str, Any]) -> Plan:
    """Raises `InputError` with every problem, each at its key.

    None means the default. Keys outside `PLAN_KEYS`, such as a stage's name, are left to the caller.
    """
    given = {key: settings[key] for key in PLAN_KEYS if settings.get(key) is not None}
    problems: list[Remark] = []
    format = None
    with located(gather=problems):
        format = _read_format(given.pop("format", Format.ROUND_ROBIN))

    read = {}
    for key, value in given.items():
        with located(gather=problems):
            read[key] = _read_setting(key, value, format)
    if read.get("promote") and read.get("grouping") is not Grouping.DIVISIONS and not problems:
        message = _("Only divisions have promotion. Set 'grouping' to 'divisions', or leave 'promote' out.")
        problems.append(Remark("needs_divisions", message, ("promote",)))
    if read.get("repeat") and read.get("rounds_per_matchday"):
        message = _("A stage that repeats is played at one lock. Leave 'rounds_per_matchday' out.")
        problems.append(Remark("repeats_whole", message, ("rounds_per_matchday",)))
    if problems or format is None:
        raise InputError(problems)
    read.setdefault("criteria", _CRITERIA.get(format, ()))
    return Plan(format, **read)


def keys_for(format: Format) -> list[str]:
    return [key for key in PLAN_KEYS if ONLY_FOR.get(key, format) is format]


def write_plan(plan: Plan) -> Json:
    """The keys that apply to the format, which `read_plan` reads back. `rounds` may be None: by the field.

    Fingerprints cover this, so a new key must be left out while it has its default.
    """
    written = {key: getattr(plan, key) for key in keys_for(plan.format)}
    written = {key: value for key, value in written.items() if value or key not in _NEWER_KEYS}
    return written | {
        **({"grouping": plan.grouping.value} if plan.grouping else {}),
        "format": plan.format.value,
        "points": list(plan.points),
        "criteria": list(plan.criteria),
    }


def freeze_plan(plan: Plan) -> Json:
    """What a lock stores: every setting in force, and the method."""
    return write_plan(plan) | ({} if plan.method == FIRST_METHOD else {"method": plan.method})


def load_plan(frozen: Json) -> Plan:
    """The plan that `freeze_plan` wrote. Raises `InputError` for a method that came after this release."""
    method = frozen.get("method", FIRST_METHOD)
    if method not in range(FIRST_METHOD, NEWEST_METHOD + 1):
        message = _("This release does not know method %(method)s of seeding and ranking. Upgrade it.")
        raise InputError([Remark("unknown_method", message % {"method": show(method)}, ("method",))])
    return replace(read_plan(frozen), method=method)


def _read_format(name: object) -> Format:
    names = [format.value for format in Format]
    if name in names:
        return Format(str(name))
    message = _("There is no format %(name)s. %(advice)s") % {
        "name": show(name),
        "advice": advice(name, names),
    }
    raise InputError([Remark("unknown_format", message, ("format",))])


def _read_setting(key: str, value: Any, format: Format | None) -> Any:
    """`format` is None where it could not be read."""
    if format and ONLY_FOR.get(key, format) is not format:
        message = _("'%(key)s' is a setting of %(owner)s, and this stage is %(format)s. Leave it out.")
        message %= {"key": key, "owner": ONLY_FOR[key], "format": format}
        raise InputError([Remark("not_for_format", message, (key,))])

    if key == "points":
        read_points(value)
        return tuple(int(award) if award == int(award) else float(award) for award in value)
    if key == "criteria":
        unlisted = isinstance(value, Sequence) and not value and format not in _CRITERIA
        return () if unlisted else tuple(read_criteria(value))
    if key == "grouping":
        if value in list(Grouping):
            return Grouping(value)
        message = _("Give 'grouping' as 'snake' or 'divisions'.")
    elif key in _HIGHEST:
        if isinstance(value, int) and not isinstance(value, bool) and 1 <= value <= _HIGHEST[key]:
            return value
        message = _("Give '%(key)s' as a whole number from 1 to %(most)d.")
        message %= {"key": key, "most": _HIGHEST[key]}
    elif isinstance(value, bool):
        return value
    else:
        message = _("Give '%(key)s' as true or false.") % {"key": key}
    raise InputError([Remark(f"invalid_{key}", message, (key,))])
