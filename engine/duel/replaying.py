"""Playing a match again, for someone who waits to read it."""

from collections.abc import Callable

from engine.duel.events import Event
from engine.duel.narration import narrated_log
from engine.duel.referee import play_turns
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.sides import Bout, OverlongError, take_seat
from engine.i18n import gettext as _
from engine.logs import Seat
from engine.remarks import IllegalError, Remark
from engine.values import Replay

# Logs are replayed while a request waits. This is about the most events that one may have.
REPLAY_ALLOWANCE = 50_000


def replay(
    a: Sheet,
    b: Sheet,
    rules: Rules,
    watch: Callable[[Bout], None] = lambda _bout: None,
    *,
    with_log: bool = True,
) -> Replay:
    """`watch` sees the referee's state before the first turn, and after each."""
    events: list[Event] = []
    bout = Bout(take_seat(a, Seat.A, rules), take_seat(b, Seat.B, rules), rules, events, REPLAY_ALLOWANCE)
    watch(bout)
    try:
        for _hp in play_turns(bout):
            watch(bout)
    except OverlongError:
        message = _("This match sets off too many strikes to show as a log. Its result stands.")
        raise IllegalError([Remark("log_too_long", message)]) from None
    return Replay(bout.hp, bout.turn, tuple(narrated_log(events, (a.name, b.name))) if with_log else ())
