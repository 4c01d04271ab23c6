"""Signing in with Discord or an OpenID Connect provider, and linking one to an account."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount import views
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.forms import DisconnectForm
from allauth.socialaccount.helpers import render_authentication_error
from allauth.socialaccount.internal.flows.signup import clear_pending_signup, complete_social_signup
from allauth.socialaccount.models import SocialAccount
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from requests import RequestException

from engine.values import Json
from leagues.players.actors import Actor
from leagues.players.credentials import require_fresh_sign_in
from leagues.web.pages import page
from leagues.web.player.account.forms import ProviderSignUpForm
from leagues.web.player.account.signing_in import INVITATION, Entrance
from leagues.web.player.lookups import player_of


def providers_of(request: HttpRequest) -> list[tuple[Any, list[SocialAccount]]]:
    """Each that the site offers, with the reader's identities there."""
    linked = list(SocialAccount.objects.filter(user=request.user).order_by("pk"))
    offered = get_adapter().list_providers(request)
    return [(each, [one for one in linked if one.provider == each.sub_id]) for each in offered]


def _provider(request: HttpRequest, provider_id: str) -> Any:
    for each in get_adapter().list_providers(request):
        if each.sub_id == provider_id:
            return each
    raise Http404


@page("GET", "POST", post="sign_in")
def leave_for(request: HttpRequest, provider_id: str) -> Any:
    """A page leads on, and not a redirect, since the content security policy keeps forms on this site."""
    provider, process = _provider(request, provider_id), request.POST.get("process")
    if request.method != "POST":
        return redirect("account_login")
    if process == "connect":
        require_fresh_sign_in(player_of(request))
    going = get_next_redirect_url(request)
    try:
        url = provider.redirect(request, "connect" if process == "connect" else "login", going).get(
            "Location"
        )
    except (RequestException, KeyError) as error:
        return render_authentication_error(request, provider, exception=error)
    response = render(request, "web/account/leaving.html", {"provider": provider, "url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@page("GET", get="sign_in")
def come_back(request: HttpRequest, provider_id: str = "discord") -> Any:
    adapter = _provider(request, provider_id).get_oauth2_adapter(request)
    return OAuth2CallbackView.adapter_view(adapter)(request)


class SignUp(Entrance, views.SignupView):
    name, form_class = "sign_up", ProviderSignUpForm

    def get_form(self, form_class: object = None) -> Any:
        form = super().get_form(form_class)
        form.initial["invitation"] = self.request.session.get(INVITATION)
        return form

    def get_context_data(self, **more: Any) -> Json:
        return super().get_context_data(**more) | {"providers": [], "by": self.sociallogin.provider}

    def succeed(self, form: ProviderSignUpForm) -> Any:
        """The identity is kept until the account is stored, so that a refusal can be mended."""
        form.save(self.request)
        clear_pending_signup(self.request)
        return complete_social_signup(self.request, self.sociallogin)


@page("GET", "POST")
def unlink(request: HttpRequest) -> HttpResponse:
    player_of(request)
    form = DisconnectForm(request.POST, request=request)
    if request.method == "POST" and form.is_valid():
        require_fresh_sign_in(Actor.of(request))
        form.save()
    for error in form.non_field_errors():
        messages.error(request, error)
    return redirect("account")
