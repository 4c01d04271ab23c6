"""The ways in, on django-allauth's views: signing up, signing in, and the one-time links."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

from collections.abc import Callable
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from allauth.account import views
from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.mfa.base.views import AuthenticateView
from allauth.socialaccount.adapter import get_adapter as provider_adapter
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve, reverse
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.accounts import resets
from leagues.errors import Forbidden
from leagues.jobs.mail import can_mail
from leagues.players.actors import Actor
from leagues.players.addresses import confirmation_of
from leagues.players.first_admin import check_first_admin_key, make_first_admin
from leagues.web.pages import page, posted
from leagues.web.player.account.forms import FirstAdminForm, ForgottenForm, ResetForm, SignInForm, SignUpForm
from leagues.web.unsent_forms import Unsent, ask_to_wait, too_many_attempts

INVITATION = "invitation"
"""In the session, so that it outlasts a visit to a provider."""


def _errand(request: HttpRequest, path: str) -> str:
    """Why they must sign in, for someone whom a link has brought here and who may know nothing else."""
    if request.user.is_authenticated:
        return _("Sign in again to go on.") if path else ""
    try:
        wanted = resolve(urlsplit(path).path).url_name
    except Resolver404:
        return ""
    return {
        "accept-invitation": _("You have an invitation to a league. Sign in or sign up to accept it."),
        "account_confirm_email": _("Sign in to confirm your address."),
        "enter": _("Sign in or sign up to enter the league."),
    }.get(wanted or "", "")


def _context(request: HttpRequest) -> Json:
    going = get_next_redirect_url(request) or ""
    return {
        "next": going,
        "errand": _errand(request, going),
        "unsent": Unsent.carried_by(request, going),
        "can_mail": can_mail(),
        "providers": provider_adapter().list_providers(request),
    }


def _show(request: HttpRequest, name: str, status: int = HTTPStatus.OK, **context: object) -> HttpResponse:
    return render(request, f"web/account/{name}.html", _context(request) | context, status=status)


class Entrance:
    """Shows one of django-allauth's views in our look, with our refusals beside its fields."""

    name: str
    form_class: Any
    request: HttpRequest

    def get_template_names(self) -> list[str]:
        return [f"web/account/{self.name}.html"]

    def get_context_data(self, **more: Any) -> Json:
        return super().get_context_data(**more) | _context(self.request)  # type: ignore[misc, no-any-return]

    def form_valid(self, form: Any) -> Any:
        try:
            with form.showing_problems():
                return self.succeed(form)
        except Forbidden as refusal:
            form.add_error(form.field_at(refusal.problems[0].location), str(refusal))
        return self.form_invalid(form)  # type: ignore[attr-defined]

    def succeed(self, form: Any) -> Any:
        return super().form_valid(form)  # type: ignore[misc]

    @classmethod
    def as_page(cls, **limits: str) -> Callable[..., HttpResponse]:
        view: Callable[..., HttpResponse] = cls.as_view()  # type: ignore[attr-defined]
        vars(view)["when_limited"] = cls.when_limited
        return page("GET", "POST", **limits)(view)

    @classmethod
    def when_limited(cls, request: HttpRequest, seconds: int) -> HttpResponse:
        """A form that needs nothing else is shown again, unchecked, with how long to wait."""
        typed = request.POST.dict() | {"login": request.POST.get("username", "")}
        if cls.form_class not in (SignInForm, SignUpForm, ForgottenForm):
            return ask_to_wait(request, seconds)
        return _show(
            request, cls.name, form=cls.form_class(initial=typed), refusal=too_many_attempts(seconds)
        )


def _with_the_unsent(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """A form that was sent while signed out rides through each step of signing in."""
    if not _context(request)["unsent"]:
        return response
    return _show(request, "signed_in_again" if request.user.is_authenticated else "second_factor")


class SignIn(Entrance, views.LoginView):
    name, form_class = "sign_in", SignInForm

    def get_initial(self) -> Json:
        """The name is known after a reset, and when a player must prove themselves afresh."""
        return {"login": self.request.GET.get("username") or self.request.user.get_username()}

    def succeed(self, form: SignInForm) -> HttpResponse:
        if self.request.user.is_authenticated:  # django-allauth asks nobody who is signed in for a code.
            logout(self.request)
        return _with_the_unsent(self.request, super().succeed(form))


class SecondFactor(Entrance, AuthenticateView):
    name = "second_factor"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.method == "POST" and "code" not in request.POST:  # It would be taken for a passkey.
            return redirect("mfa_authenticate")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        return _with_the_unsent(self.request, self.succeed(form))


class SignUp(Entrance, views.SignupView):
    name, form_class = "sign_up", SignUpForm

    def get_initial(self) -> Json:
        if code := self.request.GET.get("invitation", "")[:100]:
            self.request.session[INVITATION] = code
        return {"invitation": self.request.session.get(INVITATION)}

    def succeed(self, form: SignUpForm) -> Any:
        response = super().succeed(form)
        messages.success(self.request, _("Welcome, %(name)s!") % {"name": self.request.user})
        return response


class Forgotten(Entrance, views.PasswordResetView):
    name, form_class = "forgotten", ForgottenForm

    def get_success_url(self) -> str:
        messages.success(
            self.request, _("If an account has confirmed that address, a link is on its way to it.")
        )
        return self.request.get_full_path()


class Reset(Entrance, views.PasswordResetFromKeyView):
    """Opening the link uses nothing up, since mail scanners open links too."""

    name, form_class = "reset", ResetForm

    def dispatch(self, request: HttpRequest, key: str) -> Any:
        self.account, _dot, token = key.partition(".")
        return super().dispatch(request, self.account or "-", token)

    def get_form(self, form_class: object = None) -> ResetForm:
        return ResetForm(posted(self.request))

    def get_context_data(self, **more: Any) -> Json:
        return {"form": self.get_form(), **more}

    def render_to_response(self, context: Json, **more: Any) -> Any:
        if context.get("token_fail"):
            words = str(resets.link_used())
            return _show(self.request, "forgotten", HTTPStatus.FORBIDDEN, form=ForgottenForm(), refusal=words)
        return super().render_to_response(
            context | {"reset": resets.check_reset_key(self._whole_key())}, **more
        )

    def succeed(self, form: ResetForm) -> HttpResponse:
        player = resets.reset_password(key=self._whole_key(), **form.cleaned_data)
        return _show(self.request, "reset", done=player)

    def _whole_key(self) -> str:
        return f"{self.account}.{self.key}"


class ConfirmAddress(Entrance, views.ConfirmEmailView):
    """Opening the link changes nothing, since mail scanners open links too."""

    name, form_class = "confirm", None

    def get_object(self, queryset: object = None) -> Any:
        return confirmation_of(Actor.of(self.request), self.kwargs["key"])

    def get_redirect_url(self) -> str:
        return reverse("account")


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    """For a stranger on a page that needs an account. A form that they sent comes along."""
    if not (unsent := Unsent.of(request)):
        return redirect_to_login(request.get_full_path())
    return _show(request, "sign_in", HTTPStatus.FORBIDDEN, form=SignInForm(), next=unsent.path, unsent=unsent)


@page("GET")
def admin_sign_in(request: HttpRequest) -> HttpResponse:
    """In place of the admin's own form, which asks for no second factor."""
    going = get_next_redirect_url(request) or reverse("admin:index")
    if not request.user.is_authenticated:
        return redirect_to_login(going)
    Actor.of(request).require_admin()
    return redirect("home")


@page("GET", "POST", post="sign_up")
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    check_first_admin_key(key)
    form = FirstAdminForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            perform_login(request, make_first_admin(key=key, **form.cleaned_data))
            messages.success(request, _("You are this site's admin. Next, create a league."))
            return redirect("home")
    return _show(request, "first_admin", form=form)
