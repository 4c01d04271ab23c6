"""The command speaks the language of `LANGUAGE`, `LC_ALL`, `LC_MESSAGES` or `LANG`."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from engine.text import i18n

_CATALOGUES = Path(__file__).parents[1] / "locale"


@contextmanager
def in_the_locales_language() -> Iterator[None]:
    before = i18n.translate_with(_catalogue())
    try:
        yield
    finally:
        i18n.translate_with(before)


def tell_django() -> None:
    """Once started, Django translates every message. Other threads, and so requests, choose their own."""
    from django.utils import translation

    translation.activate(_catalogue().info().get("language", "en"))


def translate_help(command: Any) -> None:
    """Typer takes help when a module is imported, which is before the language is known."""
    for part in (command, *command.params):
        part.help = part.help and i18n.gettext(part.help)
    for subcommand in getattr(command, "commands", {}).values():
        translate_help(subcommand)


def _catalogue() -> gettext.NullTranslations:
    return gettext.translation("django", _CATALOGUES, fallback=True)
