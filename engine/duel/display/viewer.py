from typing import Any


def film(a: Any, b: Any, rules: Any) -> dict[str, Any]:
    raise NotImplementedError
