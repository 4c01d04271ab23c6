"""What the apps' admin pages share. The admin reads; its few changes go through services."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from engine.text.remarks import InputError
from leagues.admin_names import give_names
from leagues.errors import Refusal
from leagues.long_requests import Lane, wait_for_turn
from leagues.players.actors import Actor

M = TypeVar("M", bound=Model)

_FEW_SELECTED = 50


class ReadOnly:
    """Only site admins may look, since the admin shows private leagues too."""

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return Actor.of(request).runs_the_site

    def has_add_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ReadOnlyAdmin(ReadOnly, admin.ModelAdmin[Any]):
    def __init__(self, model: type[Model], admin_site: admin.AdminSite) -> None:
        super().__init__(model, admin_site)
        for each in (model, *(inline.model for inline in self.inlines)):
            give_names(each)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Any other filter, typed into the address, could spell out a sealed sheet or a password's hash.
        field = re.sub(r"(__id)?(__exact|__isnull|__isempty)?$", "", lookup)
        return field in [each[0] if isinstance(each, tuple | list) else each for each in self.list_filter]


class ReadOnlyInline(ReadOnly, admin.TabularInline[Any, Any]):
    show_change_link = True


def in_turn(selected: QuerySet[M]) -> QuerySet[M]:
    """The rows for an action. "Select all" can be every one on the site."""
    if selected.count() > _FEW_SELECTED:
        wait_for_turn(Lane.CHANGES)
    return selected


@contextmanager
def reported(request: HttpRequest, subject: Model, success: str) -> Iterator[None]:
    """Tell the admin how a service call on `subject` went."""
    try:
        yield
    except (Refusal, InputError) as error:
        messages.error(request, f"{subject}: {error}")
    else:
        messages.success(request, f"{subject}: {success}")
