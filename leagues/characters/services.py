from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.remarks import located
from leagues.characters.models import Character
from leagues.characters.selectors import get_character, library
from leagues.errors import Conflict
from leagues.players.actors import Actor

LIBRARY_LIMIT = 500


def save_character(
    *,
    actor: Actor,
    sheet: str | Mapping[str, Any],
    rules: Mapping[str, Any] | None = None,
    game: str = DEFAULT_GAME,
    character_id: int | None = None,
) -> Character:
    """Add a character to the actor's library, or replace the one with `character_id`."""
    if character_id is not None:
        character = get_character(actor, character_id)
    elif library(actor).count() < LIBRARY_LIMIT:
        character = Character(owner=actor.signed_in())
    else:
        message = _("A library holds %(limit)d characters. Delete one first.") % {"limit": LIBRARY_LIMIT}
        raise Conflict("library_full", message)
    reader = get_game(game)
    if rules is not None:
        with located("rules"):
            character.rules = tidy_house_rules(reader, rules)
    with located("sheet"):
        read = reader.read_sheet(sheet, reader.read_rules(character.rules))
    character.game, character.name, character.sheet = game, reader.sheet_name(read), reader.write_sheet(read)
    character.save()
    return character


def delete_character(*, character_id: int, actor: Actor) -> None:
    get_character(actor, character_id).delete()
