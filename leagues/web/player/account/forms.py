"""The forms of the account pages. Their limits are the API's."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

from datetime import timedelta
from typing import Any

from allauth.account import forms as allauth
from allauth.socialaccount.forms import SignupForm as ProviderForm
from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from leagues.accounts.mailing import ask_for_reset
from leagues.revision_form import RevisionForm
from leagues.web.forms import Form

_PASSWORD_HELP = _("At least 8 characters, and not a common one.")


def _username(**more: Any) -> forms.CharField:
    attributes = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}
    return forms.CharField(label=_("Username"), max_length=150, widget=forms.TextInput(attributes), **more)


def _password(label: Any, autocomplete: str = "current-password", **more: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=256, strip=False, widget=widget, **more)


def _email(**more: Any) -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "email"})
    return forms.EmailField(max_length=254, widget=widget, **more)


class _InOurLook(Form):
    """One of django-allauth's forms, with our fields in place of its own, under the API's names."""

    _NAMES = {"login": "username", "password1": "password"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields = self.our_fields()

    def our_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def add_prefix(self, field_name: str) -> str:
        return self._NAMES.get(field_name, field_name)


def _new_username() -> forms.CharField:
    return _username(help_text=_("Others see it. Letters, digits and @ . + - _ only."))


def _new_password(label: Any) -> forms.CharField:
    return _password(label, "new-password", help_text=_PASSWORD_HELP)


def _newcomer(**password: forms.Field) -> dict[str, forms.Field]:
    email = _email(
        label=_("E-mail address (optional)"),
        required=False,
        help_text=_("For a forgotten password, and news that you ask for. Other players never see it."),
    )
    fields: dict[str, forms.Field] = {"username": _new_username(), **password, "email": email}
    if settings.SIGN_UP == "invitation":
        fields["invitation"] = forms.CharField(
            label=_("Invitation code"),
            max_length=100,
            help_text=_("This site takes new players by invitation."),
        )
    return fields


class SignInForm(_InOurLook, allauth.LoginForm):
    def our_fields(self) -> dict[str, forms.Field]:
        return {"login": _username(), "password": _password(_("Password"))}


class SignUpForm(_InOurLook, allauth.SignupForm):
    def our_fields(self) -> dict[str, forms.Field]:
        return _newcomer(password1=_new_password(_("Password")))


class ProviderSignUpForm(_InOurLook, ProviderForm):
    def our_fields(self) -> dict[str, forms.Field]:
        return _newcomer()


class FirstAdminForm(Form):
    username = _new_username()
    password = _new_password(_("Password"))


class ForgottenForm(_InOurLook, allauth.ResetPasswordForm):
    def our_fields(self) -> dict[str, forms.Field]:
        return {"email": _email(label=_("E-mail address"))}

    def clean_email(self) -> Any:
        """Accounts are looked up as the mail is sent, so that the answer's timing reveals none."""
        return self.cleaned_data["email"]

    def save(self, request: HttpRequest) -> None:
        ask_for_reset(site=request.build_absolute_uri("/"), **self.cleaned_data)


class ResetForm(Form):
    new_password = _new_password(_("New password"))


class EmailForm(Form, RevisionForm):
    email = _email(label=_("E-mail address"), required=False, help_text=_("Leave it empty to remove it."))
    password = _password(_("Present password"))


class NewsForm(Form, RevisionForm):
    enabled = forms.BooleanField(label=_("Tell me when a stage of mine opens or finishes"), required=False)
    language = forms.ChoiceField(label=_("Language of the e-mail"), choices=settings.LANGUAGES)


class OwnPageForm(Form, RevisionForm):
    hidden = forms.BooleanField(label=_("Hide my page from everyone else"), required=False)


class PasswordForm(ResetForm):
    password = _password(_("Present password"))
    field_order = ["password"]


class TokenForm(Form):
    name = forms.CharField(
        label=_("What it is for"), max_length=60, help_text=_("League staff see this beside what it submits.")
    )
    expires = forms.TypedChoiceField(
        label=_("Expires"),
        choices=[("30", _("In 30 days")), ("365", _("In a year")), ("", _("Does not expire"))],
        coerce=lambda days: timedelta(days=int(days)),
        empty_value=None,
        initial="30",
        required=False,
    )
    scopes = forms.TypedChoiceField(
        label=_("What it may do"),
        choices=[
            ("read", _("Read, but no sealed sheet")),
            ("play", _("Enter leagues and send sheets")),
            ("organise", _("Run my leagues")),
            ("play organise", _("Both play and run my leagues")),
            ("all", _("Everything that I can")),
        ],
        coerce=lambda words: None if words == "all" else words.split(),
        empty_value=["play"],  # type: ignore[arg-type]
        initial="play",
        required=False,
    )
    league_id = forms.TypedChoiceField(label=_("Where"), coerce=int, empty_value=None, required=False)
    password = _password(_("Present password"))


class DeletionForm(Form):
    password = _password(_("Present password"))
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))
