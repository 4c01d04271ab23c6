"""A database that is out of reach, empty, read-only or damaged is told in a line, not a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from engine.text.i18n import gettext as _
from leagues.errors import invalid


@contextmanager
def naming_database_faults(*, migrates: bool = True) -> Iterator[None]:
    from django.db import DatabaseError, OperationalError, connection

    try:
        yield
    except DatabaseError as error:
        if not migrates and _is_empty():
            reason = _(
                "It is empty. Set FLIPFLOP_DATA or DATABASE_URL as the server has them, "
                "or run `flipflop manage migrate`."
            )
        elif type(error) in (DatabaseError, OperationalError):
            reason = " ".join(str(error).split())
        else:  # Its other kinds are faults of ours.
            raise
        values = {"name": connection.settings_dict["NAME"], "reason": reason}
        raise invalid("bad_database", _("Cannot use the database %(name)s: %(reason)s") % values) from None


def _is_empty() -> bool:
    from django.db import DatabaseError, connection

    with suppress(DatabaseError):
        return not connection.introspection.table_names()
    return False
