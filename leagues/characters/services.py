from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from engine.games import DEFAULT_GAME, get_game
from engine.house_rules import tidy_house_rules
from engine.remarks import located
from leagues.characters.models import Character
from leagues.characters.profiles import ERASE, ProfileChange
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
    story: str | None = None,
    picture: bytes | None = None,
    dry_run: bool = False,
) -> Character:
    """Add a character to the actor's library, or replace the one with `character_id`.

    A story or picture that is None stays as it is, and an empty one is removed.
    """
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
    change = ProfileChange.read(story, picture)
    if dry_run:
        return character
    with transaction.atomic():
        if character_id is not None:
            with _locked(actor, character_id) as stored:
                character.story, character.picture_id = stored.story, stored.picture_id
        change.save_to(character)
    return character


def change_character(
    *, character_id: int, actor: Actor, story: str | None = None, picture: bytes | None = None
) -> Character:
    """Change its story or picture, and leave its sheet alone."""
    get_character(actor, character_id)
    change = ProfileChange.read(story, picture)
    with _locked(actor, character_id) as character:
        change.save_to(character)
    return character


def delete_character(*, character_id: int, actor: Actor) -> None:
    with _locked(actor, character_id) as character:
        ERASE.save_to(character)
        character.delete()


@contextmanager
def _locked(actor: Actor, character_id: int) -> Iterator[Character]:
    """Of two changes at once, the second must see the first one's picture, or nothing would delete it."""
    with transaction.atomic():
        library(actor).select_for_update().filter(pk=character_id).first()
        yield get_character(actor, character_id)
