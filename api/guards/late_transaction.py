"""A transaction that begins at its first write."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction

from api.guards.replies import is_write


@contextmanager
def late_transaction() -> Iterator[None]:
    """Everything written inside commits together at the end, or not at all.

    Services hash passwords, read sheets and look up hosts before they write. Plain `atomic` would hold
    SQLite's one write lock through all that. Counting against a rate limit does not begin it, and nor
    does PostgreSQL's COPY, which Django never sees.
    """
    depth, begun = len(connection.savepoint_ids), False

    def begin_at_a_write(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        nonlocal begun
        if not begun and is_write(sql):
            begun = True
            # A service's own blocks may be open by now. Django keeps blocks as a stack on the connection,
            # so with one more pushed, each of them closes the level above its own and we close the last.
            # Nothing is written yet, so any of the levels may roll back to here, given a savepoint.
            levels: list[Any] = connection.savepoint_ids
            levels[depth:] = [connection.savepoint() for _ in levels[depth:]]
            ending.enter_context(transaction.atomic())
        return execute(sql, *rest)

    with ExitStack() as ending, connection.execute_wrapper(begin_at_a_write):
        yield
