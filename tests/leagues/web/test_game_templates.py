"""Each game has every template that the shared pages ask a game for."""

import re
from pathlib import Path

import pytest

from engine.games import GAMES
from leagues import web

WEB = Path(web.__file__).parent
ASKING = {"*.html": r'game_template:"(\w+)"', "*.py": r'(?:game_template\([\w\[\]".]+, |_draw\()"(\w+)"'}


@pytest.mark.parametrize("game", GAMES)
def test_a_game_has_every_template_that_is_asked_for(game):
    asked = {
        name
        for files, pattern in ASKING.items()
        for path in WEB.rglob(files)
        for name in re.findall(pattern, path.read_text(encoding="utf-8"))
    }
    assert asked >= {"arena", "replay_words", "sheet_card"}
    assert asked - {path.stem for path in (WEB / "templates/web/games" / game).glob("*.html")} == set()
