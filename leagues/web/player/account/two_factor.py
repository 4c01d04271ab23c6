"""Turning two-factor sign-in on and off, and its recovery codes, on django-allauth's views."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

from typing import Any

from allauth.mfa.recovery_codes import views as recovery
from allauth.mfa.totp import views as totp
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse, reverse_lazy

from leagues.players.second_factor import note_second_factor
from leagues.players.services import account_lock
from leagues.web.pages import page
from leagues.web.player.lookups import player_of


class _Fresh:
    """For someone who has just signed in, and has two-factor sign-in on or off as the page needs."""

    needs_it_on = True

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        self.actor = player_of(request)
        if bool(self.actor.signed_in().two_factor_since) != self.needs_it_on:
            return redirect("account")
        if not self.actor.has_just_signed_in:
            return redirect_to_login(request.path)
        return super().dispatch(request, *args, **kwargs)  # type: ignore[misc]


class _Switch(_Fresh):
    request: HttpRequest

    def form_valid(self, form: Any) -> Any:
        with account_lock(self.actor) as player:
            if bool(player.two_factor_since) != self.needs_it_on:  # Another tab came first.
                return redirect("account")
            response = super().form_valid(form)  # type: ignore[misc]
            note_second_factor(player)
        update_session_auth_hash(self.request, player)
        return response


class _TurnOn(_Switch, totp.ActivateTOTPView):
    template_name, needs_it_on = "web/account/two_factor_on.html", False

    def get_success_url(self) -> str:
        return reverse("mfa_view_recovery_codes")


class _TurnOff(_Switch, totp.DeactivateTOTPView):
    template_name, success_url = "web/account/two_factor_off.html", reverse_lazy("account")


class _Codes(_Fresh, recovery.ViewRecoveryCodesView):
    template_name = "web/account/recovery_codes.html"


class _NewCodes(_Fresh, recovery.GenerateRecoveryCodesView):
    def get(self, *_args: Any, **_kwargs: Any) -> Any:
        return redirect("mfa_view_recovery_codes")


turn_on = page("GET", "POST")(_TurnOn.as_view())
turn_off = page("GET", "POST")(_TurnOff.as_view())
codes = page("GET")(_Codes.as_view())
new_codes = page("GET", "POST")(_NewCodes.as_view())
