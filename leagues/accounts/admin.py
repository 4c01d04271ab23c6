from typing import Any

from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from leagues.accounts.administering import change_account
from leagues.admin import ReadOnlyAdmin
from leagues.players.actors import Actor
from leagues.players.models import Player

admin.site.unregister(Group)  # Roles belong to leagues.


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    """Sets no password, e-mail address or token: each would let an admin read a player's sealed sheets."""

    list_display = ["__str__", "is_active", "is_superuser", "date_joined", "last_login"]
    list_filter = ["is_active", "is_superuser"]
    search_fields = ["username", "email", "=opaque_id"]
    readonly_fields = ["username", "email", "opaque_id", "date_joined", "last_login", "deleted_at"]
    fields = [*readonly_fields, "match_quota", "is_active", "is_superuser"]

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return bool(request.user.is_superuser) and not (isinstance(obj, Player) and obj.deleted_at)

    def get_readonly_fields(self, request: HttpRequest, obj: object = None) -> list[str]:
        # So that the last admin cannot lock everyone out.
        own = ["is_active", "is_superuser"] if obj == request.user else []
        return [*self.readonly_fields, *own]

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        # Django lets only its "staff" into these pages, and they show nothing to anyone but an admin.
        change_account(player=obj, actor=Actor.of(request), is_staff=obj.is_superuser, **form.cleaned_data)
