"""Who may sign up and who may found leagues, as the site's operator has chosen."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.errors import Forbidden
from leagues.players.actors import Actor
from leagues.players.models import SignUpCode
from leagues.players.secrets import digest_of, new_secret

NEW_FOR = timedelta(days=7)


def make_sign_up_code() -> tuple[SignUpCode, str]:
    """With its secret, which is shown this once."""
    secret = new_secret("ffs")
    return SignUpCode.objects.create(digest=digest_of(secret)), secret


def revoke_sign_up_code(code: SignUpCode) -> None:
    code.delete()


def require_admission(invitation: str, *, use: bool = False) -> None:
    """`use` it in the transaction that makes the account."""
    if settings.SIGN_UP == "nobody":
        raise Forbidden("sign_up_closed", _("This site takes no new players."))
    if settings.SIGN_UP == "invitation":
        codes = SignUpCode.objects.filter(digest=digest_of(invitation))
        if not (codes.delete()[0] if use else codes.exists()):
            message = _(
                "This site takes new players by invitation. Ask its admins for a link; each works once."
            )
            raise Forbidden("invitation_needed", message, "invitation")


def is_trusted(actor: Actor) -> bool:
    return actor.runs_the_site or actor.signed_in().approved


def require_founder(actor: Actor) -> None:
    if not is_trusted(actor) and settings.FOUNDERS == "approved":
        raise Forbidden(
            "not_approved", _("On this site, ask an admin to approve you before you found a league.")
        )


def is_new(actor: Actor) -> bool:
    return not is_trusted(actor) and actor.signed_in().date_joined > timezone.now() - NEW_FOR
