"""The forms of the account pages. Their limits are the API's."""

from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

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


class SignInForm(Form):
    username = _username()
    password = _password(_("Password"))


class FirstAdminForm(Form):
    username = _username(help_text=_("Others see it. Letters, digits and @ . + - _ only."))
    password = _password(_("Password"), "new-password", help_text=_PASSWORD_HELP)


class SignUpForm(FirstAdminForm):
    email = _email(
        label=_("E-mail address (optional)"),
        required=False,
        help_text=_("For a forgotten password, and news that you ask for. Other players never see it."),
    )


class ForgottenForm(Form):
    email = _email(label=_("E-mail address"))


class ResetForm(Form):
    new_password = _password(_("New password"), "new-password", help_text=_PASSWORD_HELP)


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
    password = _password(_("Present password"))


class DeletionForm(Form):
    password = _password(_("Present password"))
    understood = forms.BooleanField(label=_("I understand that this cannot be undone."))
