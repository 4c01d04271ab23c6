"""A stage's rulings, in words."""

from django.utils.translation import gettext as _

from engine.stages.docket import in_force
from leagues.matches.models import Ruling
from leagues.matches.selectors.rulings import rulings_of
from leagues.seasons.models import Stage


class Docket:
    def __init__(self, stage: Stage) -> None:
        self.rulings = list(rulings_of(stage))
        self._names = dict(stage.places.values_list("entry", "name"))
        self._in_force = in_force([(ruling.kind, ruling.details) for ruling in self.rulings])

    def holds(self, ruling: Ruling) -> bool:
        return ruling.number in self._in_force

    def sentence(self, ruling: Ruling) -> str:
        details = ruling.details
        names = [self._names[entry] for entry in details.get("entries", ())]
        match ruling.kind:
            case Ruling.Kind.DISQUALIFY:
                if details["penalty"] == "forfeit":
                    message = _("%(name)s is disqualified, and forfeits its matches.")
                else:
                    message = _("%(name)s is disqualified, and its matches are struck out.")
                return message % {"name": self._names[details["entry"]]}
            case Ruling.Kind.OVERRULE:
                if details["winner"] is None:
                    message = _("%(a)s against %(b)s counts as a draw.")
                else:
                    message = _("%(a)s against %(b)s goes to %(winner)s.")
                return message % {"a": names[0], "b": names[1], "winner": self._names.get(details["winner"])}
            case Ruling.Kind.BREAK_TIE:
                return _("A tie is broken in this order: %(names)s.") % {"names": ", ".join(names)}
            case Ruling.Kind.REPLAY:
                return _("The stage is played again under rules version %(rules_version)d.") % details
        return _("Ruling %(undoes)d is undone.") % details
