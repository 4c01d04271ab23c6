"""Compiles the catalogues at install, editable ones too, so that nobody needs GNU gettext."""

from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogues(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source in Path(self.root).glob("flipflop/locale/*/LC_MESSAGES/*.po"):
            compiled = source.with_suffix(".mo")
            with source.open("rb") as reading, compiled.open("wb") as writing:
                write_mo(writing, read_po(reading))
            build_data["artifacts"].append(compiled.relative_to(self.root).as_posix())
