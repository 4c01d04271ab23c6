"""What an admin can do about a league, an entry, a player or a report: one form, with a button for each."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.text.remarks import Location
from leagues.audit.models import Mask
from leagues.errors import Conflict, invalid
from leagues.moderation import services
from leagues.moderation.models import Action, Report
from leagues.moderation.selectors import in_force
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Entry, League
from leagues.seasons.times import read_end
from leagues.web.fields import PlayerField, lines
from leagues.web.forms import Form

Kind = Action.Kind


@dataclass(frozen=True)
class Act:
    label: object
    run: Callable[..., object]
    takes: tuple[str, ...] = ()
    """The form's fields that it takes, apart from the reason."""
    is_grave: bool = False


Acts = dict[str, Act]


def told_reason() -> forms.CharField:
    help_text = gettext_lazy("It is logged, and told to those whom this concerns.")
    return forms.CharField(
        label=gettext_lazy("Reason"), help_text=help_text, max_length=2000, widget=lines(2)
    )


class ToldReasonForm(Form):
    reason = told_reason()


class ActForm(ToldReasonForm):
    until = forms.CharField(
        max_length=60,
        label=gettext_lazy("A suspension's end, in UTC (optional)"),
        required=False,
        widget=forms.TextInput({"type": "datetime-local"}),
    )
    hide = forms.BooleanField(
        label=gettext_lazy("With a suspension, mask their username and all that they wrote"), required=False
    )
    player = PlayerField(required=False, help_text=gettext_lazy("Only for handing the league on."))

    def __init__(self, acts: Acts, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.acts = acts
        taken = {"reason", *(name for act in acts.values() for name in act.takes)}
        self.fields = {name: field for name, field in self.fields.items() if name in taken}

    def field_at(self, location: Location) -> str | None:
        return super().field_at(("player",) if location == ("username",) else location)

    def act(self, actor: Actor) -> None:
        if (act := self.acts.get(self.data.get("act", ""))) is None:
            raise Conflict("already_done", _("That has been done already. The log can undo it."))
        if "player" in act.takes and not self.cleaned_data["player"]:
            raise invalid("required", _("Say who is to run it."), "player")
        asked = self.cleaned_data | {"until": read_end(self.cleaned_data.get("until"), "until")}
        act.run(actor=actor, **{name: asked[name] for name in ("reason", *act.takes)})


def on_league(league: League) -> Acts:
    def act(label: object, service: Callable[..., object], *takes: str, is_grave: bool = False) -> Act:
        return Act(label, partial(service, league=league), takes, is_grave)

    if league.taken_down_at:
        return {"restore": act(_("Restore the league"), services.restore)}
    acts = {"take_down": act(Kind.TAKE_DOWN.label, services.take_down, is_grave=True)}
    if league.awaits_listing:
        acts["approve_league"] = act(Kind.APPROVE_LEAGUE.label, services.approve_league)
    if not league.featured:
        acts["feature"] = act(Kind.FEATURE.label, services.feature)
    return acts | {"hand_on": act(Kind.HAND_ON.label, services.hand_on, "player")}


def on_player(player: Player) -> Acts:
    acts: Acts = {}
    if player.deleted_at:
        return acts
    if not player.is_active:
        acts["reinstate"] = Act(_("End the suspension"), partial(services.reinstate, player=player))
    elif not player.is_superuser:
        suspend = partial(services.suspend, player=player)
        acts["suspend"] = Act(Kind.SUSPEND.label, suspend, ("until", "hide"), is_grave=True)
    if not in_force(Kind.MASK_USERNAME, player=player):
        acts["mask_username"] = Act(Kind.MASK_USERNAME.label, partial(services.mask_username, player=player))
    if not player.approved:
        acts["approve_player"] = Act(
            Kind.APPROVE_PLAYER.label, partial(services.approve_player, player=player)
        )
    return acts


def _on_entry(entry: Entry) -> Acts:
    mask = partial(services.mask, league=entry.league)
    name = entry.league.masks.original(entry.name)
    acts = {"mask_name": Act(_("Mask its name"), partial(mask, text=name))}
    for part, label in parts_of(entry):
        acts[f"mask_{part}"] = Act(label, partial(mask, entry=entry, part=part))
    return acts


def parts_of(entry: Entry) -> list[tuple[str, str]]:
    """Those that can be masked, with the words for doing it."""
    parts = [
        (Mask.Part.LABELS, _("Mask all its labels"), True),
        (Mask.Part.STORY, _("Mask its story"), entry.story),
        (Mask.Part.PICTURE, _("Mask its picture"), entry.picture_url),
    ]
    return [(part.value, label) for part, label, is_there in parts if is_there]


def on_report(report: Report) -> Acts:
    """Only what answers a complaint. The league's and the player's own pages have the rest."""
    acts = _on_entry(report.entry) if report.entry else on_league(report.league) if report.league else {}
    acts |= on_player(report.accused) if report.accused else {}
    acts = {name: act for name, act in acts.items() if act.is_grave or name.startswith("mask")}
    return acts | {"dismiss": Act(Kind.DISMISS.label, partial(services.dismiss, report=report))}
