from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.characters.models import Character
from leagues.errors import NotFound
from leagues.players.actors import Actor


def library(actor: Actor) -> QuerySet[Character]:
    return Character.objects.filter(owner=actor.signed_in())


def get_character(actor: Actor, character_id: int) -> Character:
    if character := library(actor).filter(pk=character_id).first():
        return character
    raise NotFound("no_such_character", _("Your library has no character with that id."))
