"""Limits on signing in. They hold for the API and the pages alike."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

from datetime import timedelta
from typing import Any

from allauth.mfa.base.forms import AuthenticateForm
from django.contrib.auth.backends import AllowAllUsersModelBackend, ModelBackend
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from api.guards import addresses
from api.guards.limits import key_of, refund, spend
from api.guards.models import Counter
from leagues.names import name_key

FAMILIAR_FOR = timedelta(days=90)


class LimitedCodeForm(AuthenticateForm):
    def clean_code(self) -> Any:
        spend("second_factor", self.user.pk)
        code = super().clean_code()
        refund("second_factor", self.user.pk)
        return code


class LimitedBackend(ModelBackend):
    """It passes a suspended player's password, so that they can be told why. Their sessions it refuses."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **more: Any,
    ) -> Any:
        address, check = addresses.current.get(), AllowAllUsersModelBackend().authenticate
        if address is None:
            return check(request, username, password, **more)
        name = name_key(username or "")
        familiar = key_of("familiar", name, address)
        failures = [("failed_sign_in", name, address), ("failed_sign_in_address", address)]
        # Strangers with many addresses can use up a username's limit, but not where its owner signs in.
        if not Counter.objects.filter(key=familiar, expires_at__gt=timezone.now()).exists():
            failures.append(("failed_sign_in_username", name))
        with transaction.atomic():  # An attempt that one limit refuses counts against no other.
            for limit in [*failures, ("sign_in", address)]:
                spend(*limit)
        player = check(request, username, password, **more)
        if player:
            with transaction.atomic():
                for limit in failures:
                    refund(*limit)
                Counter.objects.bulk_create(
                    [Counter(key=familiar, uses=0, expires_at=timezone.now() + FAMILIAR_FOR)],
                    update_conflicts=True,
                    unique_fields=["key"],
                    update_fields=["expires_at"],
                )
        return player
