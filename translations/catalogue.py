"""The messages in the source and its templates, and the catalogue that translates them."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize

ROOT = Path(__file__).resolve().parents[1]
JAPANESE = ROOT / "flipflop/locale/ja/LC_MESSAGES/django.po"
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_noop": None,
    "gettext_lazy": None,
    "ngettext_lazy": DEFAULT_KEYWORDS["ngettext"],
    "pgettext_lazy": DEFAULT_KEYWORDS["pgettext"],
    "pgettext_noop": DEFAULT_KEYWORDS["pgettext"],
}


def sources() -> Iterator[tuple[Path, str]]:
    for package in ("api", "engine", "flipflop", "leagues"):
        for file in sorted((ROOT / package).rglob("*")):
            if file.suffix == ".py" and "migrations" not in file.parts:
                yield file, file.read_text(encoding="utf-8")
            elif file.is_file() and "templates" in file.parts:
                # Django rewrites a template as gettext calls, but keeps an indentation that Python refuses.
                calls = templatize(file.read_text(encoding="utf-8"))
                yield file, "\n".join(line.lstrip() for line in calls.splitlines())


def messages_in_source() -> Catalog:
    found = Catalog()
    for file, code in sources():
        for _line, message, _comments, context in extract("python", BytesIO(code.encode()), KEYWORDS):
            found.add(message, locations=[(file.relative_to(ROOT).as_posix(), 0)], context=context)
    return found


def read_japanese() -> Catalog:
    with JAPANESE.open("rb") as file:
        return read_po(file)


def write_japanese(catalogue: Catalog) -> None:
    with JAPANESE.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False, sort_by_file=True)
