"""How django-allauth fits this site: its names, its outbox, its limits and its words."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NoReturn

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.base import ProviderException
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from api.guards.limits import TooManyRequests, spend
from leagues.accounts.mailing import mail_confirmation
from leagues.database import writing
from leagues.encryption import decrypt, encrypt
from leagues.errors import Conflict, Forbidden
from leagues.jobs.mail import can_mail
from leagues.moderation.notices import why_suspended
from leagues.players.actors import Actor
from leagues.players.addresses import end_trust
from leagues.players.admission import require_admission
from leagues.players.models import Player
from leagues.players.services import register, username_taken

_MESSAGES = {
    "email_confirmation_sent": gettext_lazy("Open the link that is on its way, to confirm your address."),
    "email_confirmed": gettext_lazy("The address is confirmed."),
    "totp_activated": gettext_lazy("Two-factor sign-in is on. Every other session has ended."),
    "totp_deactivated": gettext_lazy("Two-factor sign-in is off."),
    "account_connected": gettext_lazy("You can now sign in with that provider."),
    "account_connected_other": gettext_lazy("That identity belongs to another account here."),
    "account_disconnected": gettext_lazy("The provider is unlinked."),
}
"""By the names of django-allauth's templates. Its others say nothing that the page does not."""


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": gettext_lazy("The username or the password is wrong.")
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        """An invitation is asked for in the form."""
        if settings.SIGN_UP == "nobody":
            require_admission("")
        return True

    def clean_username(self, username: str, shallow: bool = False) -> str:
        username = Player.normalize_username(username)
        Player._meta.get_field("username").run_validators(username)
        if not shallow and Player.objects.is_taken(username):
            raise ValidationError(str(username_taken(username)), "username_taken")
        return username

    def save_user(self, request: HttpRequest, user: Player, form: Any, commit: bool = True) -> Player:
        invitation = form.cleaned_data.get("invitation", "")
        require_admission(invitation)  # Before the slow hashing.
        user.email = form.cleaned_data["email"]
        return register(super().save_user(request, user, form, commit=False), invitation)

    def login(self, request: HttpRequest, user: Player) -> None:
        super().login(request, user)
        end_trust(user)

    def respond_user_inactive(self, request: HttpRequest | None, user: Player) -> NoReturn:
        raise Forbidden("suspended", why_suspended(user))

    def should_send_confirmation_mail(
        self, request: HttpRequest, address: EmailAddress, signup: bool
    ) -> bool:
        """Anyone can type a stranger's address, so each is mailed only so often."""
        with suppress(TooManyRequests):
            if can_mail():
                spend("confirmation", address.email)
                return True
        return False

    def send_confirmation_mail(self, request: HttpRequest | None, confirmation: Any, signup: bool) -> None:
        mail_confirmation(confirmation.email_address, request.build_absolute_uri("/") if request else "")

    def is_reauthentication_required(self, **_asker: Any) -> bool:
        return not Actor.of(self.request).has_just_signed_in

    def get_reauthentication_methods(self, user: Player) -> list[dict[str, str]]:
        return [{"id": "sign_in", "description": "", "url": reverse("account_login")}]

    def is_safe_url(self, url: str) -> bool:
        is_ours = url_has_allowed_host_and_scheme(url, {self.request.get_host()}, self.request.is_secure())
        return is_ours and url.startswith(("/", "http://", "https://"))

    def is_ajax(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *_more: Any, **_rest: Any
    ) -> None:
        if words := _MESSAGES.get(message_template.rpartition("/")[2].removesuffix(".txt")):
            messages.add_message(request, level, words)


class SecondFactorAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": gettext_lazy("That code is wrong, or has been used."),
        "cannot_delete_authenticator": gettext_lazy("This site requires two-factor sign-in of its admins."),
    }

    def get_totp_label(self, user: Player) -> str:
        return str(user)

    def encrypt(self, text: str) -> str:
        return encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        if text := decrypt(encrypted_text):
            return text
        raise Conflict("unreadable", _("The server cannot read your second factor. Ask its operator."))

    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        return not (authenticator.user.is_superuser and settings.ADMIN_TWO_FACTOR == "required")


class ProviderAdapter(DefaultSocialAccountAdapter):
    """An identity reaches an account only if that account linked it. No address, confirmed or not, does."""

    error_messages = DefaultSocialAccountAdapter.error_messages | {
        "no_password": gettext_lazy("This is your only way to sign in. Choose a password first.")
    }

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: Mapping[str, Any]) -> Any:
        """No real name is taken."""
        return super().populate_user(request, sociallogin, {"username": data.get("username")})

    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Any:
        typed = form.cleaned_data["email"]
        vouched = [each for each in sociallogin.email_addresses if each.email.lower() == typed]
        sociallogin.email_addresses = vouched or [EmailAddress(email=typed)]
        try:
            with writing():
                return super().save_user(request, sociallogin, form)
        except IntegrityError:
            raise Conflict("identity_taken", str(_MESSAGES["account_connected_other"])) from None

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, *_more: Any, **_why: Any
    ) -> NoReturn:
        message = _("Signing in with %(provider)s did not finish. Nothing has changed; try again.")
        messages.error(request, message % {"provider": provider.name})
        raise ImmediateHttpResponse(redirect("account" if request.user.is_authenticated else "account_login"))


class OpenIDProvider(OpenIDConnectProvider):
    def extract_uid(self, data: Mapping[str, Any]) -> str:
        """Another server may give the same ids to other people, and the operator can change servers."""
        try:
            return hashlib.sha256(f"{self.server_url} {super().extract_uid(data)}".encode()).hexdigest()
        except KeyError:
            raise ProviderException("It names no subject.") from None
