from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.text.remarks import located
from leagues.characters.models import Character
from leagues.characters.profiles import ERASE, ProfileChange
from leagues.characters.selectors import get_character, library
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.services import account_lock

LIBRARY_LIMIT = 500


def save_character(
    *,
    actor: Actor,
    sheet: str | Mapping[str, Any],
    rules: Mapping[str, Any] | None = None,
    game: str | None = None,
    character_id: int | None = None,
    story: str | None = None,
    picture: bytes | None = None,
    copy_of: Character | None = None,
    dry_run: bool = False,
) -> Character:
    """Add a character to the actor's library, or replace the one with `character_id`.

    Whatever is None stays as it is, and an empty story or picture is removed. A new character starts with
    the story and picture of `copy_of`.
    """

    def with_the_sheet() -> Character:
        if character_id is None:
            _require_room(actor)
            character = Character(owner=actor.signed_in(), game=DEFAULT_GAME)
        else:
            character = get_character(actor, character_id)
        if game and game != character.game:
            character.game, character.rules = game, {}
        reader = get_game(character.game)
        if rules is not None:
            with located("rules"):
                character.rules = tidy_house_rules(reader, rules)
        with located("sheet"):
            read = reader.read_sheet(sheet, reader.read_rules(character.rules))
        character.name, character.sheet = reader.sheet_name(read), reader.write_sheet(read)
        return character

    character, change = with_the_sheet(), ProfileChange.read(story, picture)
    if dry_run:
        return character
    with account_lock(actor):
        character = with_the_sheet()  # Reading a picture takes a while, and another save may have come.
        if copy_of and character_id is None:
            ProfileChange.copying(get_character(actor, copy_of.pk)).save_to(character)
        change.save_to(character)
    return character


def change_character(
    *, character_id: int, actor: Actor, story: str | None = None, picture: bytes | None = None
) -> Character:
    """Change its story or picture, and leave its sheet alone."""
    get_character(actor, character_id)
    change = ProfileChange.read(story, picture)
    with account_lock(actor):
        character = get_character(actor, character_id)
        change.save_to(character)
    return character


def delete_character(*, character_id: int, actor: Actor) -> None:
    with account_lock(actor):
        character = get_character(actor, character_id)
        ERASE.save_to(character)
        character.delete()


def _require_room(actor: Actor) -> None:
    if library(actor).count() >= LIBRARY_LIMIT:
        message = _("A library holds %(limit)d characters. Delete one first.") % {"limit": LIBRARY_LIMIT}
        raise Conflict("library_full", message)
