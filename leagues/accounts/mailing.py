"""Mailing one-time links, to reset a password or to confirm an address, so that no request waits."""

from datetime import timedelta

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import override

from engine.text.i18n import language
from leagues.accounts.models import LinkMail
from leagues.accounts.resets import mailed_link
from leagues.database import writing
from leagues.errors import Conflict
from leagues.jobs.mail import Mail, can_mail
from leagues.players.models import Player

MOST_ACCOUNTS = 10


def mail_confirmation(address: EmailAddress, site: str) -> None:
    site = settings.PUBLIC_URL or site
    LinkMail.objects.create(email=address.email, confirms=address, site=site, language=language())


def ask_for_reset(*, email: str, site: str) -> None:
    """`site` is the address that the request came to. No account is looked up here, so none is revealed."""
    if not can_mail():
        message = _(
            "This server is not set up to send e-mail. Ask its operator for a one-time link, "
            "which they make with 'flipflop manage resetlink USERNAME'."
        )
        raise Conflict("no_mail_server", message)
    with writing():
        LinkMail.objects.create(email=email, site=settings.PUBLIC_URL or site, language=language())


class Links(Mail[LinkMail]):
    """A reset brings one message for each account at the address."""

    model = LinkMail
    waits = [timedelta(seconds=seconds) for seconds in (10, 60, 300)]
    least_lease = timedelta(minutes=2)

    def word(self, message: LinkMail) -> list[EmailMessage]:
        with override(message.language):
            if message.confirms:
                return [_confirmation_mail(message.confirms, settings.PUBLIC_URL or message.site)]
            return [_reset_mail(player, message.site) for player in _accounts_at(message.email)]


LINKS = Links()


def _accounts_at(email: str) -> QuerySet[Player]:
    """An address that is not confirmed may be mistyped, and its reader would get the sealed sheets."""
    is_confirmed = Exists(EmailAddress.objects.filter(user=OuterRef("pk"), verified=True))
    players = Player.objects.filter(email__iexact=email, is_active=True).exclude(email="")
    return players.filter(is_confirmed | Q(email_is_trusted=True)).order_by("pk")[:MOST_ACCOUNTS]


def _reset_mail(player: Player, site: str) -> EmailMessage:
    body = _(
        "Someone asked to reset the password of '%(name)s'. To choose a new one, open:\n\n%(link)s\n\n"
        "The link works once, within %(hours)d hours. If you did not ask, ignore this: nothing has changed.\n"
    )
    hours = settings.PASSWORD_RESET_TIMEOUT // 3600
    body %= {"name": player.username, "link": mailed_link(player, site), "hours": hours}
    return EmailMessage(_("Reset your Flip-Flop League password"), body, to=[player.email])


def _confirmation_mail(address: EmailAddress, site: str) -> EmailMessage:
    """It quotes no username, since whoever chose that may be writing to a stranger."""
    body = _(
        "Someone gave this address to an account at Flip-Flop League. If it was you, confirm it here:\n\n"
        "%(link)s\n\nThe link works for three days. If it was not you, ignore this: you will get no news.\n"
    )
    link = site.rstrip("/") + reverse("account_confirm_email", args=[EmailConfirmationHMAC(address).key])
    return EmailMessage(
        _("Confirm your address for Flip-Flop League"), body % {"link": link}, to=[address.email]
    )
