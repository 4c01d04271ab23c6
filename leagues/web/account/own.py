"""The account page. Each of its forms posts to a path of its own, which spends its own rate limit."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from leagues.accounts import credentials, deletion, resets
from leagues.errors import Forbidden, NotSignedIn
from leagues.notifications.selectors import subscription_of
from leagues.notifications.services import subscribe, unsubscribe
from leagues.players import services
from leagues.players.actors import Actor
from leagues.players.selectors import tokens_of
from leagues.web.account.forms import DeletionForm, EmailForm, NewsForm, PasswordForm, TokenForm
from leagues.web.forms import Form
from leagues.web.pages import page, paged

_FORMS = {
    "email": EmailForm,
    "news": NewsForm,
    "password": PasswordForm,
    "token": TokenForm,
    "deletion": DeletionForm,
}


def _posted(request: HttpRequest, name: str) -> Form:
    Actor.of(request).signed_in()
    return _FORMS[name](request.POST, auto_id=f"{name}-%s")


def _show(request: HttpRequest, secret: str = "", **posted: Form) -> HttpResponse:
    actor = Actor.of(request)
    news = subscription_of(actor)
    language = news.language if news else get_language()
    initial = {"email": actor.signed_in().email, "enabled": bool(news), "language": language}
    forms = {name: form(initial=initial, auto_id=f"{name}-%s") for name, form in _FORMS.items()} | posted
    context = {"forms": forms, "page": paged(request, tokens_of(actor), 20), "now": timezone.now()}
    context |= {"secret": secret, "subscribed": bool(news), "can_mail": resets.can_mail()}
    return render(request, "web/account/account.html", context)


@contextmanager
def _asking_for_the_password(form: Form) -> Iterator[None]:
    try:
        with form.showing_problems():
            yield
    except (Forbidden, NotSignedIn):
        form.add_error("password", _("That is not this account's present password."))


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("account")


@page("GET")
def account(request: HttpRequest) -> HttpResponse:
    return _show(request)


@page("GET", "POST", post="password_check")
def change_email(request: HttpRequest) -> HttpResponse:
    form = _posted(request, "email")
    if request.method != "POST":  # A change of language comes back to the path that a form was posted to.
        return redirect("account")
    if form.is_valid():
        with _asking_for_the_password(form):
            player = credentials.change_email(actor=Actor.of(request), **form.cleaned_data)
            saved, removed = _("Your e-mail address is saved."), _("Your e-mail address is removed.")
            return _done(request, saved if player.email else removed)
    return _show(request, email=form)


@page("GET", "POST")
def choose_news(request: HttpRequest) -> HttpResponse:
    form, actor = _posted(request, "news"), Actor.of(request)
    if request.method != "POST":
        return redirect("account")
    if form.is_valid():
        with form.showing_problems():
            if not form.cleaned_data["enabled"]:
                unsubscribe(actor=actor)
                return _done(request, _("You will get no news by e-mail."))
            subscribe(
                actor=actor, language=form.cleaned_data["language"], site=request.build_absolute_uri("/")
            )
            return _done(request, _("You will get an e-mail when a stage of yours opens or finishes."))
    return _show(request, news=form)


@page("GET", "POST", post="password_check")
def change_password(request: HttpRequest) -> HttpResponse:
    form = _posted(request, "password")
    if request.method != "POST":
        return redirect("account")
    if form.is_valid():
        with _asking_for_the_password(form):
            player = credentials.change_password(actor=Actor.of(request), **form.cleaned_data)
            update_session_auth_hash(request, player)
            return _done(request, _("Your password is changed. Every other session and token has ended."))
    return _show(request, password=form)


@page("GET", "POST")
@never_cache
def make_token(request: HttpRequest) -> HttpResponse:
    """The secret is in this reply alone: a redirect would have to store it."""
    form = _posted(request, "token")
    if request.method != "POST":
        return redirect("account")
    if form.is_valid():
        with _asking_for_the_password(form):
            _token, secret = services.issue_token(username=request.user.get_username(), **form.cleaned_data)
            return _show(request, secret)
    return _show(request, token=form)


@page("POST")
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    services.revoke_token(token_id=token_id, actor=Actor.of(request))
    return _done(request, _("The token is revoked."))


@page("GET", "POST", post="password_check")
def delete_account(request: HttpRequest) -> HttpResponse:
    form = _posted(request, "deletion")
    if request.method != "POST":
        return redirect("account")
    if form.is_valid():
        with _asking_for_the_password(form):
            deletion.delete_account(actor=Actor.of(request), password=form.cleaned_data["password"])
            logout(request)
            messages.success(request, _("Your account is deleted. Thank you for playing."))
            return redirect("home")
    return _show(request, deletion=form)
