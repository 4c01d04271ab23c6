from typing import Any

from django.db import models


class ErasableName(models.CharField[str, str]):
    """Stores an empty name as NULL, so that any number of rows can lack a name that is otherwise unique.

    Whatever shows the name then shows nothing, with no case of its own for a deleted account.
    """

    def from_db_value(self, value: str | None, *_context: Any) -> str:
        return value or ""

    def get_prep_value(self, value: Any) -> Any:
        return super().get_prep_value(value) or None
