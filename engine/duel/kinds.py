"""Reading a skill's name as people type it."""

from engine.duel.skills import KINDS_BY_NAME, Kind
from engine.fields import Problems, fold, show
from engine.i18n import gettext as _
from engine.remarks import Location

_LONGEST_NAME = 40


def read_kind(value: object, where: Location, problems: Problems) -> Kind | None:
    if isinstance(value, str) and (kind := KINDS_BY_NAME.get(fold(value[:_LONGEST_NAME]))):
        return kind
    advice = problems.advice(value, KINDS_BY_NAME, offered=[kind.word for kind in Kind])
    message = _("There is no skill called %(name)s. %(advice)s")
    problems.add("unknown_skill", where, message, name=show(value), advice=advice)
    return None
