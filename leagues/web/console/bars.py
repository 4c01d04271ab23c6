"""Removing a player from a league, and barring them from it."""

from django.http import HttpResponse
from django.utils.translation import gettext as _

from engine.remarks import Location
from leagues.players.selectors import get_player
from leagues.seasons.selectors.leagues import bars_of
from leagues.seasons.services.people import bar_player, lift_bar
from leagues.web.console.base import Console, console_page
from leagues.web.console.fields import PlayerField, reason_field
from leagues.web.forms import Form
from leagues.web.pages import paged


class BarForm(Form):
    player = PlayerField()
    reason = reason_field()

    def field_at(self, location: Location) -> str | None:
        return "player" if location else None


@console_page("GET", "POST")
def bars(console: Console) -> HttpResponse:
    form = BarForm(console.posted, initial={"player": console.request.GET.get("player", "")})
    if form.is_valid():
        with form.showing_problems():
            bar = bar_player(league=console.league, actor=console.actor, **form.cleaned_data)
            return console.done(_("%(name)s is barred.") % {"name": bar.player.username}, console.url("bars"))
    page = paged(console.request, bars_of(console.actor, console.league).order_by("-pk"))
    return console.show("bars", form=form, page=page)


@console_page("GET", "POST")
def lift(console: Console, username: str) -> HttpResponse:
    player = get_player(username)
    if console.posted is not None:
        lift_bar(league=console.league, actor=console.actor, player=player)
        return console.done(_("The bar is lifted."), console.url("bars"))
    return console.confirm(
        Form(),
        question=_("Lift the bar on %(name)s?") % {"name": player.username},
        effect=_(
            "Their entries stay rejected until you approve them. In a private league, invite them again."
        ),
        button=_("Lift the bar"),
        back=console.url("bars"),
    )
