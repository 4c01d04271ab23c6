"""The ways in: signing up, signing in, and the one-time links."""

from collections.abc import Callable
from http import HTTPStatus
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth import authenticate, login
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render, resolve_url
from django.urls import Resolver404, resolve
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from leagues.accounts import resets
from leagues.errors import Refusal
from leagues.jobs.mail import can_mail
from leagues.players import services
from leagues.players.first_admin import check_first_admin_key, make_first_admin
from leagues.web.forms import Form
from leagues.web.pages import View, page, posted
from leagues.web.player.account.forms import FirstAdminForm, ForgottenForm, ResetForm, SignInForm, SignUpForm
from leagues.web.unsent_forms import Unsent, too_many_attempts


def _next(request: HttpRequest) -> str:
    """Where the visitor was going, if that is on this site."""
    path = request.POST.get("next") or request.GET.get("next", "")
    safe = url_has_allowed_host_and_scheme(path, {request.get_host()}, request.is_secure())
    return path if safe and path.startswith(("/", "http://", "https://")) else ""


def _errand(path: str) -> str:
    """Why an account is needed, for someone whom a link has brought here and who may know nothing else."""
    try:
        wanted = resolve(urlsplit(path).path).url_name
    except Resolver404:
        return ""
    return {
        "accept-invitation": _("You have an invitation to a league. Sign in or sign up to accept it."),
        "enter": _("Sign in or sign up to enter the league."),
    }.get(wanted or "", "")


def _show(request: HttpRequest, name: str, form: Form, **context: object) -> HttpResponse:
    going = _next(request)
    context |= {
        "form": form,
        "next": going,
        "errand": _errand(going),
        "unsent": Unsent.carried_by(request, going),
    }
    return render(request, f"web/account/{name}.html", context | {"can_mail": can_mail()})


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    """For a stranger on a page that needs an account. A form that they sent comes along."""
    if not (unsent := Unsent.of(request)):
        return redirect_to_login(request.get_full_path())
    context = {"form": SignInForm(), "next": unsent.path, "unsent": unsent}
    return render(request, "web/account/sign_in.html", context, status=HTTPStatus.FORBIDDEN)


def _keeping_the_form(name: str, form_class: type[Form]) -> Callable[[View], View]:
    """Past a rate limit, show the form again with how long to wait."""

    def when_limited(request: HttpRequest, seconds: int) -> HttpResponse:
        form = form_class(request.POST)
        form.add_error(None, too_many_attempts(seconds))
        return _show(request, name, form)

    def declare(view: View) -> View:
        vars(view)["when_limited"] = when_limited
        return view

    return declare


@page("GET", "POST")
@_keeping_the_form("sign_in", SignInForm)
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(posted(request))
    if form.is_valid():
        if player := authenticate(request, **form.cleaned_data):
            login(request, player)
            if unsent := Unsent.carried_by(request, _next(request)):
                return render(request, "web/account/signed_in_again.html", {"unsent": unsent})
            return redirect(_next(request) or resolve_url("my-leagues"))
        form.add_error(None, _("The username or the password is wrong."))
    return _show(request, "sign_in", form)


@page("GET", "POST", post="sign_up")
@_keeping_the_form("sign_up", SignUpForm)
def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            player = services.sign_up(**form.cleaned_data)
            login(request, player)
            messages.success(request, _("Welcome, %(name)s!") % {"name": player.username})
            return redirect(_next(request) or resolve_url("my-leagues"))
    return _show(request, "sign_up", form)


@page("GET", "POST", post="password_reset")
@_keeping_the_form("forgotten", ForgottenForm)
def forgotten_password(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            resets.ask_for_reset(site=request.build_absolute_uri("/"), **form.cleaned_data)
            messages.success(request, _("If an account has that address, a link is on its way to it."))
            return redirect(request.get_full_path())
    return _show(request, "forgotten", form)


@page("GET", "POST", post="password_reset")
def reset_password(request: HttpRequest, key: str) -> HttpResponse:
    """Opening the link uses nothing up, since mail scanners open links too."""
    try:
        reset = resets.check_reset_key(key)
    except Refusal as refusal:
        response = _show(request, "forgotten", ForgottenForm(), dead_link=str(refusal))
        response.status_code = refusal.status
        return response
    form = ResetForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            resets.reset_password(key=key, **form.cleaned_data)
            return _show(request, "reset", form, reset=reset, done=True)
    return _show(request, "reset", form, reset=reset)


@page("GET", "POST", post="sign_up")
def first_admin(request: HttpRequest, key: str) -> HttpResponse:
    check_first_admin_key(key)
    form = FirstAdminForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            login(request, make_first_admin(key=key, **form.cleaned_data))
            messages.success(request, _("You are this site's admin. Next, create a league."))
            return redirect("home")
    return _show(request, "first_admin", form)
