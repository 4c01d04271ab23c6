"""A form that is sent again, by a second tap or by Reload, gets its first reply and does nothing twice.

Every form has a CSRF token, which Django masks afresh for each page that it draws. That token, the address
and the fields are the form's idempotency key, so no template or view has to ask for one.

A view also draws its page, which must hold no lock. So the key is taken before the view runs, and a twin
waits for the reply, where the API would run both and undo the second.
"""

import hashlib
import logging
import re
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import Any

from django.conf import settings
from django.db import DatabaseError, IntegrityError, connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext as _

from api.guards.limits import TooManyRequests
from api.guards.models import Counter, StoredReply
from api.guards.replies import KEPT_FOR, AnotherRequest, ReplySlot, is_password
from engine.values import Json
from leagues.errors import Busy
from leagues.long_requests import Lane, wait_for_turn
from leagues.players.models import Player
from leagues.web.pages import is_dry_run, page_limit
from leagues.web.unsent_forms import Unsent, is_from_our_page

logger = logging.getLogger(__name__)

LONGEST_WAIT = timedelta(seconds=20)
"""From the first sending. After that, its server may have died."""
_POLL_SECONDS = 0.1
_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b", re.IGNORECASE)
_SENDING = "flipflop.sending"
_DOWNLOADED = "downloaded"
"""A cookie. A download leaves its form in place, and pressing that after the file has come is no slip.

console.js reads it too, to learn that the file has come.
"""


class ReplayForms:
    """Answers a form that has been sent before, and keeps the reply to one that has not.

    It stands outside the session's middleware, so that a reply has all its cookies. It also comes before the
    CSRF check, which would refuse the second tap on a form that signed in.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.method != "POST":
            return self.get_response(request)

        def note_writes(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
            sending = request.META.get(_SENDING)
            if sending and sending.has_key and is_write(sql):
                sending.has_written = True
            return execute(sql, *rest)

        with connection.execute_wrapper(note_writes):
            response = self.get_response(request)
        if sending := request.META.pop(_SENDING, None):
            sending.finish(response)
        return response

    def process_view(self, request: HttpRequest, view: object, *_arguments: Any) -> HttpResponse | None:
        if not _is_guarded(request, view):
            return None
        sending = request.META[_SENDING] = _Sending(request)
        return sending.first_reply()


class TakeFormKeys(MiddlewareMixin):
    """Comes after the CSRF check and the rate limits, so that a form which they refuse stores nothing."""

    def process_view(self, request: HttpRequest, *_arguments: Any) -> HttpResponse | None:
        sending: _Sending | None = request.META.get(_SENDING)
        return sending.take_key() if sending else None


def is_write(sql: str) -> bool:
    """Whether a statement is part of a request's work. Counting it against a rate limit is not."""
    return bool(_WRITE.match(sql)) and Counter._meta.db_table not in sql


def _is_guarded(request: HttpRequest, view: object) -> bool:
    """Practice stores nothing, and the workshop sends some at every edit."""
    if request.method != "POST" or request.path_info.startswith("/api/"):
        return False
    is_practice = page_limit(view, "POST") == "practice" or is_dry_run(view, request)
    return "csrfmiddlewaretoken" in request.POST and not is_practice


class _Sending:
    """One sending of a form."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.has_key = self.has_written = self.is_anothers = False
        self.replayed_cookies: SimpleCookie | None = None
        fields = sorted(request.POST.lists())
        files = [(name, list(map(_digest, sent))) for name, sent in sorted(request.FILES.lists())]
        passwords = [field for field in fields if is_password(field[0])]
        rest = [field for field in fields if not is_password(field[0])]
        form = (request.get_full_path(), request.COOKIES.get(_DOWNLOADED), rest, files)
        self.slot = ReplySlot(("form", *form), (*form, passwords), has_password=bool(passwords))

    def first_reply(self) -> HttpResponse | None:
        """Return what an earlier sending from this browser was told, waiting for it if need be."""
        row = self._row_once_answered()
        if row is None:
            return None
        if not row.ciphertext:
            return self._in_doubt()
        try:
            reply = self.slot.decrypt(row)
        except (AnotherRequest, TooManyRequests):
            reply = None
        if reply is None or not self._is_for_this_browser(reply, row):
            self.is_anothers = True
            return None
        if reply["status"] >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return self._in_doubt()
        headers = reply["headers"]
        kind = partial(HttpResponseRedirect, headers["Location"]) if "Location" in headers else HttpResponse
        response = kind(content=b64decode(reply["content"]), status=reply["status"], headers=headers)
        response["Idempotent-Replayed"] = "true"
        self.replayed_cookies = SimpleCookie()
        for name, value, attributes in reply["cookies"]:
            self.replayed_cookies[name] = value
            self.replayed_cookies[name].update(attributes)
        return response

    def _row_once_answered(self) -> StoredReply | None:
        while (row := self.slot.rows().first()) and not row.ciphertext:
            if timezone.now() - (row.expires_at - KEPT_FOR) >= LONGEST_WAIT:
                break
            with suppress(Busy):  # To be told that nothing was done would be untrue.
                wait_for_turn(Lane.WAITS)
            time.sleep(_POLL_SECONDS)
        return row

    def _is_for_this_browser(self, reply: Json, row: StoredReply) -> bool:
        """It must have the cookies that it had before the reply, or those that the reply gave it.

        Another site cannot set those, so it cannot have its own sign-in replayed to a visitor.
        """
        before, after = reply["browser"]
        if _browser(self.request.COOKIES) not in (before, after):
            return False
        # A session that has ended reads nothing more, unless it was this very form that ended it.
        return bool(before != after or self.request.user.pk == row.player_id)

    def _in_doubt(self) -> HttpResponse:
        message = _(
            "This form has been sent already, but the server has not answered it. It may have taken effect. "
            "Look in another tab before you send it again."
        )
        unsent = Unsent.of(self.request) if is_from_our_page(self.request) else None
        context = {"message": message, "unsent": unsent, "in_doubt": True}
        return render(self.request, "web/refusal.html", context, status=HTTPStatus.CONFLICT)

    def take_key(self) -> HttpResponse | None:
        """Return None if the view is to run, or else the reply of a twin that took the key first."""
        while not self.has_key and not self.is_anothers:
            try:
                with transaction.atomic():
                    self.slot.take()
                self.has_key = True
            except IntegrityError:
                if first := self.first_reply():
                    return first
        return None

    def finish(self, response: HttpResponseBase) -> None:
        if self.replayed_cookies is not None:
            # Only now, or the session's middleware would delete the new session's cookie for the old one's.
            response.cookies = self.replayed_cookies
        if not self.has_key:
            return
        try:
            if isinstance(response, HttpResponse) and self._may_have_acted(response):
                self._keep(response)
            else:
                self.slot.rows().delete()
        except DatabaseError as error:  # The work is done, so its reply must still go out.
            logger.warning("A form's reply could not be kept: %s", error)

    def _may_have_acted(self, response: HttpResponse) -> bool:
        """A form that was refused or only redrawn does not use its key up. One that sends mail redirects."""
        status = response.status_code
        return 300 <= status < 400 or (self.has_written and not 400 <= status < 500)

    def _keep(self, response: HttpResponse) -> None:
        if response.get("Content-Disposition", "").startswith("attachment"):
            path = escape_uri_path(self.request.path)
            response.set_cookie(_DOWNLOADED, secrets.token_hex(8), path=path, samesite="Lax")
        sent, given = self.request.COOKIES, {name: each.value for name, each in response.cookies.items()}
        reply = {
            "status": response.status_code,
            "headers": dict(response.items()),
            "cookies": [(name, each.value, dict(each)) for name, each in response.cookies.items()],
            "content": b64encode(response.content).decode(),
            "browser": [_browser(sent), _browser(sent | given)],
        }
        player = Player.objects.filter(pk=self.request.user.pk or 0, is_active=True).first()
        self.slot.rows().update(ciphertext=self.slot.encrypt(reply), player=player)


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


def _digest(file: Any) -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()
