from typing import Any


def tables(rules: Any) -> dict[str, Any]:
    raise NotImplementedError
