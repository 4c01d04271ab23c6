"""How services and selectors say no. Bad input raises the engine's `InputError` instead."""

from http import HTTPStatus
from typing import ClassVar

from engine.text.remarks import IllegalError, Remark


class Refusal(Exception):
    """`code` is stable, for programs; `message` names the cause and the remedy."""

    status: ClassVar[HTTPStatus]

    def __init__(self, code: str, message: str, *location: str | int) -> None:
        super().__init__(message)
        self.problems = (Remark(code, message, location),)


class NotSignedIn(Refusal):
    status = HTTPStatus.UNAUTHORIZED


class Forbidden(Refusal):
    status = HTTPStatus.FORBIDDEN


class NotFound(Refusal):
    """Missing, or hidden from this actor: the two must look the same."""

    status = HTTPStatus.NOT_FOUND


class Conflict(Refusal):
    """A sound request that the present state does not allow."""

    status = HTTPStatus.CONFLICT


class Busy(Refusal):
    """A long request whose turn did not come. Nothing was done."""

    status = HTTPStatus.SERVICE_UNAVAILABLE
    seconds = 30
    """After which to ask again."""


def invalid(code: str, message: str, *location: str | int) -> IllegalError:
    return IllegalError([Remark(code, message, location)])
