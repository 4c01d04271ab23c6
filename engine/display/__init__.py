"""What the pages need from any game. Each part gives plain data, which that game's own templates draw."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.display.level_up import LevelUpView
from engine.display.rule_book import RuleBook
from engine.display.viewer import Viewer
from engine.display.workshop import Workshop


@dataclass(frozen=True, slots=True)
class Display:
    workshop: Workshop[Any, Any]
    level_up: LevelUpView[Any, Any]
    viewer: Viewer[Any, Any]
    rule_book: RuleBook[Any]
    pick_name: Callable[[str], str]
    """One of a sheet's picks, in the current language."""
