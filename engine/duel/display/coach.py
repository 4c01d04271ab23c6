from typing import Any


def options(sheet: Any, rules: Any) -> dict[str, Any]:
    raise NotImplementedError
