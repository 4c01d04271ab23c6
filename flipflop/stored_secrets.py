"""Moving what is encrypted under the secret key, webhooks and second factors, to a new key."""

from allauth.mfa.models import Authenticator
from django.db.models import TextField, Value
from django.db.models.functions import Cast

from engine.text.i18n import gettext as _
from leagues.encryption import decrypt, encrypt
from leagues.errors import invalid
from leagues.players.models import Player
from leagues.webhooks.models import Webhook

_KEPT_IN = {Authenticator.Type.TOTP: "secret", Authenticator.Type.RECOVERY_CODES: "seed"}


def encrypt_again(old: list[str], new: str, *, forget: bool) -> None:
    """Call it in a transaction. What none of the `old` keys opens is refused, or with `forget` deleted."""

    def again(stored: str) -> str:
        text = next(filter(None, (decrypt(stored, key) for key in filter(None, [new, *old]))), "")
        if not (text or forget):
            message = _(
                "Webhooks and second factors are stored under the old secret key. Put it in "
                "FLIPFLOP_OLD_SECRET_KEY, or if it is lost, add --forget-secrets to delete them."
            )
            raise invalid("old_key_needed", message)
        return encrypt(text, new)

    as_stored = (Cast(name, TextField()) for name in ("url", "secret"))
    for pk, url, secret in list(Webhook.objects.values_list("pk", *as_stored)):
        webhook = Webhook.objects.filter(pk=pk)
        if url := again(url):
            webhook.update(url=Value(url, TextField()), secret=Value(again(secret), TextField()))
        else:
            webhook.delete()
    for factor in Authenticator.objects.all():
        name = _KEPT_IN[factor.type]
        factor.data[name] = again(factor.data[name])
        if factor.data[name]:
            factor.save(update_fields=["data"])
        else:
            factor.delete()
            Player.objects.filter(pk=factor.user_id).update(two_factor_since=None)
