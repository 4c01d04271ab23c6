from functools import cached_property
from importlib import import_module
from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from leagues.accounts.administering import change_account
from leagues.admin import ReadOnlyAdmin
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.revision_form import RevisionForm
from leagues.seasons.settings import settings_of

admin.site.unregister(Group)  # Roles belong to leagues.
# django-allauth's pages would let an admin link an identity of their own to a player's account.
for _app in ("account", "mfa", "socialaccount"):
    import_module(f"allauth.{_app}.admin")
    admin.site.unregister(
        [each for each in apps.get_app_config(_app).get_models() if admin.site.is_registered(each)]
    )


class PlayerForm(RevisionForm, forms.ModelForm[Player]):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.show(settings_of(self.instance, [name for name in self.fields if name != "shown"]))

    @cached_property
    def changed_data(self) -> list[str]:
        """For the admin's history."""
        return list(self.changes())


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    """Sets no password, e-mail address or token: each would let an admin read a player's sealed sheets."""

    form = PlayerForm
    list_display = ["__str__", "is_active", "is_superuser", "date_joined", "last_login"]
    list_filter = [
        "is_active",
        "is_superuser",
        "approved",
        "is_masked",
        ("two_factor_since", admin.EmptyFieldListFilter),
    ]
    search_fields = ["username", "email", "=opaque_id"]
    readonly_fields = ["username", "email", "opaque_id", "date_joined", "last_login", "deleted_at"]
    readonly_fields += ["is_active", "moderation"]
    fields = [*readonly_fields, "match_quota", "is_superuser"]

    @admin.display(description=_("Moderation"))
    def moderation(self, player: Player) -> str:
        if not player.username:
            return ""
        url = reverse("moderate-player", args=[player.username])
        return format_html('<a href="{}">{}</a>', url, _("Suspend, mask or approve"))

    def get_fields(self, request: HttpRequest, obj: object = None) -> Any:
        return [*self.fields, "shown"] if self.has_change_permission(request, obj) else self.fields

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return Actor.of(request).runs_the_site and not (isinstance(obj, Player) and obj.deleted_at)

    def get_readonly_fields(self, request: HttpRequest, obj: object = None) -> list[str]:
        # So that the last admin cannot lock everyone out.
        own = ["is_superuser"] if obj == request.user else []
        return [*self.readonly_fields, *own]

    def save_model(self, request: HttpRequest, obj: Player, form: PlayerForm, change: bool) -> None:
        changes = form.changes()
        if "is_superuser" in changes:
            # Django lets only its "staff" into these pages, and they show nothing to anyone but an admin.
            changes["is_staff"] = changes["is_superuser"]
        change_account(player=obj, actor=Actor.of(request), **changes)
