"""The language of the commands that never start Django."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.i18n import translate_with

_CATALOGUES = Path(__file__).parents[1] / "locale"


@contextmanager
def in_the_locales_language() -> Iterator[None]:
    """As `LANGUAGE`, `LC_ALL`, `LC_MESSAGES` or `LANG` has it."""
    before = translate_with(gettext.translation("django", _CATALOGUES, fallback=True))
    try:
        yield
    finally:
        translate_with(before)
