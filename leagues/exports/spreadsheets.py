"""Rows as CSV that a spreadsheet opens as it was written, Japanese Excel included."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from engine.text.i18n import listed
from leagues.exports.tables import words_of
from leagues.seasons.models import League
from leagues.seasons.services.claims import NewLink

CONTENT_TYPE = "text/csv; charset=utf-8"
_CHARACTERS_AT_ONCE = 2**16

# An apostrophe is among them so that taking one off always gives the text back.
_FORMULA = re.compile(r"""[\s"]*[-=+@'\N{MINUS SIGN}]""")
# A spreadsheet that splits on semicolons or tabs misses our quotation marks, so each of these is a cell.
_PIECE = re.compile(r"[^;\t\r\n]+")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(
    rf"""true | false | \#[a-z/0]+[!?]?
    | (?=.*\d) (?:{_MONTH}|[mtshr]|明治|大正|昭和|平成|令和|午前|午後)?
      [-+\d\s.,:/%()$¥\\€£e年月日時分秒]+ (?:[ap]m?|{_MONTH}[-\d\s,/]*)?""",
    re.IGNORECASE | re.VERBOSE,
)


def csv_chunks(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """UTF-8 with the byte-order mark that Excel needs. Give numbers as numbers: every `str` stays text."""
    yield codecs.BOM_UTF8
    lines = io.StringIO()
    writer = csv.writer(lines)
    for row in rows:
        writer.writerow([as_text(cell) if isinstance(cell, str) else cell for cell in row])
        if lines.tell() >= _CHARACTERS_AT_ONCE:
            yield lines.getvalue().encode()
            lines.seek(0)
            lines.truncate()
    yield lines.getvalue().encode()


@lru_cache(maxsize=4096)
def as_text(text: str) -> str:
    """With an apostrophe before each piece that a spreadsheet would run, or read as a number or a date."""
    marked = _PIECE.sub(lambda piece: "'" * _is_converted(piece[0]) + piece[0], text)
    return f"'{marked}" if text.startswith(("\t", "\r", "\n")) else marked


def _is_converted(piece: str) -> bool:
    plain = unicodedata.normalize("NFKC", piece)
    return bool(_FORMULA.match(plain) or _VALUE.fullmatch(plain.strip()))


def link_prefix(request: HttpRequest) -> str:
    """A code goes in the query, since a failed request's path is logged."""
    return request.build_absolute_uri(f"{reverse('claim')}?code=")


def mailing_list(request: HttpRequest, league: League, links: Iterable[NewLink]) -> HttpResponse:
    """A row for each guest, so that nobody is mailed twice."""
    prefix = link_prefix(request)
    rows = [(each.guest.player, listed(each.guest.characters), prefix + each.code) for each in links]
    chunks = csv_chunks([(_("Player"), words_of(league).entrant, _("Link")), *rows])
    response = HttpResponse(b"".join(chunks), content_type=CONTENT_TYPE)
    response["Content-Disposition"] = content_disposition_header(True, f"{league.slug}-claim-links.csv") or ""
    add_never_cache_headers(response)
    return response
