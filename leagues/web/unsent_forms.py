"""A form that could not be taken waits in the hidden fields of the page that says why, to be sent again.

Nothing is stored, since it may hold a sheet that is to be sealed.
"""

import math
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

_CARRIED = "unsent-"
"""Prefixes its fields while they ride in another form, whose own may have the same names."""
_LEFT_BEHIND = "left-behind"


@dataclass(frozen=True)
class Unsent:
    """It is `partial` if it had a file or a password, which no page may hold."""

    path: str
    fields: list[tuple[str, str]]
    partial: bool

    @classmethod
    def of(cls, request: HttpRequest) -> "Unsent | None":
        if request.method != "POST":
            return None
        sent = [(name, value) for name in request.POST for value in request.POST.getlist(name)]
        sent = [(name, value) for name, value in sent if name != "csrfmiddlewaretoken"]
        fields = [(name, value) for name, value in sent if "password" not in name]
        return cls(request.get_full_path(), fields, bool(request.FILES) or len(fields) < len(sent))

    @classmethod
    def carried_by(cls, request: HttpRequest, path: str) -> "Unsent | None":
        """Reads back `as_carried`. `path` must be known to be on this site."""
        if not path or _LEFT_BEHIND not in request.POST:
            return None
        names = [name for name in request.POST if name.startswith(_CARRIED)]
        fields = [
            (name.removeprefix(_CARRIED), each) for name in names for each in request.POST.getlist(name)
        ]
        return cls(path, fields, bool(request.POST[_LEFT_BEHIND]))

    def as_carried(self) -> list[tuple[str, str]]:
        fields = [(_CARRIED + name, value) for name, value in self.fields]
        return [*fields, (_LEFT_BEHIND, "some" if self.partial else "")]


def is_from_our_page(request: HttpRequest) -> bool:
    """By headers that another site's page cannot forge."""
    source = request.headers.get("Origin") or request.headers.get("Referer", "")
    return f"{source}/".startswith(f"{request.scheme}://{request.get_host()}/")


def too_many_attempts(seconds: int) -> str:
    if seconds > 300:
        wait = _("%(minutes)d minutes") % {"minutes": math.ceil(seconds / 60)}
    else:
        wait = ngettext("%(seconds)d second", "%(seconds)d seconds", seconds) % {"seconds": seconds}
    return _("There have been too many attempts. Please take a break, and try again in %(wait)s.") % {
        "wait": wait
    }


def ask_to_wait(request: HttpRequest, seconds: int) -> HttpResponse:
    context = {"message": too_many_attempts(seconds), "unsent": Unsent.of(request)}
    return render(request, "web/refusal.html", context)
