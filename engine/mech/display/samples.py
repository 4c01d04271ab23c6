"""Sparring partners: the sample squads, named in the reader's language."""

from dataclasses import replace

from engine.i18n import gettext as _
from engine.mech.samples import SAMPLES
from engine.mech.sheet import Squad


def samples() -> list[Squad]:
    names = {
        "Picket Line": _("Picket Line"),
        "Stone Gate": _("Stone Gate"),
        "Swifts": _("Swifts"),
        "Wild Boars": _("Wild Boars"),
        "Grey Herons": _("Grey Herons"),
        "Static": _("Static"),
        "Thunder Choir": _("Thunder Choir"),
        "Mountain King": _("Mountain King"),
    }
    return [replace(squad, name=names[squad.name]) for squad in SAMPLES]
