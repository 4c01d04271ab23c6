"""The games, formats and standings, in plain Python. `docs/library.md` says which names are public."""

from engine.text.remarks import IllegalError, InputError, MalformedError, Remark

__all__ = ["IllegalError", "InputError", "MalformedError", "Remark"]
