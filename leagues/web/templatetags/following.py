"""Tags for the pages that follow a league."""

from django import template
from django.template import Context

from leagues.players.actors import Actor
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import is_organiser

register = template.Library()


@register.simple_tag(takes_context=True)
def organises(context: Context, league: League) -> bool:
    return is_organiser(Actor.of(context["request"]), league)
