"""Translation for the engine's messages, which cannot ask Django for it.

Messages are English until a host program calls `translate_with`. Write them as
`_("Line %(number)d is empty.") % {"number": 2}`, so that message extractors find them.
"""

import gettext as _gettext
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...


_translator: Translator = _gettext.NullTranslations()


def translate_with(translator: Translator) -> None:
    global _translator
    _translator = translator


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _translator.ngettext(singular, plural, number)


def gettext_noop(message: str) -> str:
    """Mark a message in a table, to be passed through `gettext` when it is shown."""
    return message
