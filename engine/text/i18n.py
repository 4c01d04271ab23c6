"""Translation for the engine's messages, which cannot ask Django for it.

Messages are English until a host program calls `translate_with`. Write them as
`_("Line %(number)d is empty.") % {"number": 2}`, so that message extractors find them.
"""

import gettext as _gettext
from collections.abc import Iterable
from typing import Protocol


class Translator(Protocol):
    def gettext(self, message: str, /) -> str: ...

    def ngettext(self, singular: str, plural: str, number: int, /) -> str: ...

    def pgettext(self, context: str, message: str, /) -> str: ...


_translator: Translator = _gettext.NullTranslations()


def translate_with(translator: Translator) -> Translator:
    """Returns the one that it replaces."""
    global _translator
    before, _translator = _translator, translator
    return before


def gettext(message: str) -> str:
    return _translator.gettext(message)


def ngettext(singular: str, plural: str, number: int) -> str:
    return _translator.ngettext(singular, plural, number)


def pgettext(context: str, message: str) -> str:
    return _translator.pgettext(context, message)


def language() -> str:
    """The code of the language that messages are now in, as its catalogue gives it."""
    return pgettext("language code", "en")


def listed(items: Iterable[str]) -> str:
    return pgettext("between the items of a list", ", ").join(items)


def gettext_noop(message: str) -> str:
    """Mark a message in a table, to be passed through `gettext` when it is shown."""
    return message


def pgettext_noop(_context: str, message: str) -> str:
    return message
