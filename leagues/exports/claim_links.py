"""New claim links, as an organiser sends them out."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from engine.i18n import listed
from leagues.exports.spreadsheets import CONTENT_TYPE, csv_chunks
from leagues.exports.tables import words_of
from leagues.seasons.models import League
from leagues.seasons.services.claims import NewLink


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
