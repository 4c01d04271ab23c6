"""What a letter says: plain text, with nothing that the league's pages do not show, and never a sheet."""

from collections.abc import Iterator

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from leagues.names import one_line
from leagues.notifications.models import Letter
from leagues.notifications.selectors import unsubscribe_key
from leagues.players.models import Player
from leagues.seasons.models import Stage
from leagues.seasons.selectors.tables import standings_of
from leagues.seasons.times import show_time


def message_of(letter: Letter) -> EmailMessage:
    reader, stage, league = letter.subscription, letter.stage, letter.stage.league
    site = settings.PUBLIC_URL or reader.site
    leave = site + reverse("unsubscribe", args=[unsubscribe_key(reader.player)])
    with translation.override(reader.language):
        names = {"league": _as_text(league.name), "stage": _as_text(stage.title)}
        if letter.event == Letter.Event.OPENED:
            subject = _("%(league)s: %(stage)s is open") % names
            news = [_deadline(stage), "", _("Check or change your sheet:"), site + reverse("my-leagues")]
        else:
            subject = _("%(league)s: %(stage)s has finished") % names
            link = site + reverse("stage", args=[league.slug, stage.number])
            news = [*_ranks(stage, reader.player), "", _("See the standings and the replays:"), link]
        why = _("The account '%(name)s' asked for this news. To stop it, with no need to sign in:")
        lines = [subject, "", *news, "", "-- ", why % {"name": reader.player.username}, leave, ""]
    headers = {
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        "Content-Language": reader.language,
    }
    return EmailMessage(subject, "\n".join(lines), to=[reader.player.email], headers=headers)


def _deadline(stage: Stage) -> str:
    if stage.deadline and stage.deadline > timezone.now():
        return _("Sheets are due by %(time)s.") % {"time": show_time(stage.deadline, stage.league.time_zone)}
    return _("It has no deadline ahead, so an organiser decides when it locks.")


def _ranks(stage: Stage, player: Player) -> Iterator[str]:
    for standing in standings_of(stage).filter(place__entry__owner=player):
        row = standing.stage_row
        words = {"name": _as_text(standing.place.name), "rank": row.rank, "group": row.group}
        words["entrants"] = standings_of(stage, group=row.group).count()
        if row.disqualified:
            yield _("%(name)s was disqualified.") % words
        elif words["entrants"] == stage.entrants:
            yield _("%(name)s: rank %(rank)d of %(entrants)d.") % words
        else:
            yield _("%(name)s: rank %(rank)d of %(entrants)d in group %(group)d.") % words


def _as_text(name: str) -> str:
    """With nothing that a mail reader would decode as a MIME word."""
    return one_line(name).replace("=?", "=\u200b?")
