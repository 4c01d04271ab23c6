from typing import Any


def describe(sheet: Any, rules: Any) -> dict[str, Any]:
    raise NotImplementedError
