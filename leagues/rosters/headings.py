"""Finding the row of headings, which may be a form's questions, in English or Japanese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from engine.i18n import listed
from engine.remarks import MalformedError
from leagues.names import name_key
from leagues.rosters.cells import Cell, Line, on_row

SEARCHED_ROWS = 50
_LONGEST = 400

# Each column's patterns, surest first.
_SHEET = (
    r"^(character ?)?sheets?$|^(キャラクター|キャラ)?シート$",
    r"character ?sheet|キャラ(クター)?(シート|データ)|キャラシ",
    r"\bsheets?\b|シート",
)
_PLAYER = (
    r"^players?( ?name)?$|^プレ[イー]ヤー?名?$",
    r"\bplayer'?s? name|\byour (nick)?name|プレ[イー]ヤー?(名|ネーム)|お名前|ハンドル|ニックネーム",
    r"^(player|guest|entrant|participant|handle|nickname|参加者名?|氏名|投稿者名?|pl名?|hn)$",
    r"\b(player|handle|nickname)\b|プレ[イー]ヤ|参加者名|氏名",
    r"^(name|名前|なまえ)$",
    r"\b(user)?name\b|名前",
)
_NOT_A_PLAYER = re.compile(
    r"character|キャラ|mail|メール|sheet|シート|\b(id|number)\b|番号|フリガナ|ふりがな"
)
_TIME = (
    r"time ?stamp|タイムスタンプ|completion time|完了時刻",
    r"\b(submitted|submission (date|time)|sent at)\b|(送信|回答|投稿|提出|受付)(日|時)",
    r"^(date|time|date ?time|日時|日付|時刻)$",
)


@dataclass(frozen=True)
class Headings:
    number: int
    cells: list[Cell]
    doubt: int
    """The lower, the surer that this row is the headings."""
    sheets: list[int]
    players: list[int]
    times: list[int]

    def require_plain(self) -> None:
        for columns in (self.sheets, self.players):
            if len(columns) > 1:
                cause = _(
                    "The headings %(headings)s could mean the same. Head just one column 'player', "
                    "and just one 'sheet'."
                )
                named = listed([f"'{str(self.cells[column]).strip()[:60]}'" for column in columns])
                raise MalformedError([on_row(self.number, "ambiguous_headings", cause % {"headings": named})])


def find_headings(top: Sequence[Line]) -> Headings | None:
    """The likeliest of these rows, so that a title which speaks of sheets is passed over."""
    found = [headings for line in top if (headings := _as_headings(*line))]
    return min(found, key=lambda headings: headings.doubt, default=None)


def _as_headings(number: int, cells: list[Cell]) -> Headings | None:
    words = [_tidy(cell) for cell in cells]
    sheet_doubt, sheets = _best(words, _SHEET)
    player_doubt, players = _best(["" if _NOT_A_PLAYER.search(word) else word for word in words], _PLAYER)
    sheets_alone = sheet_doubt == 0 and sum(map(bool, words)) == 1
    if not sheets or not (players or sheets_alone):
        return None
    doubt = sheet_doubt + player_doubt if players else len(_SHEET) + len(_PLAYER)
    return Headings(number, cells, doubt, sheets, players, _best(words, _TIME)[1])


def _tidy(cell: Cell) -> str:
    """Without a form's asides, such as '(required)'."""
    if not isinstance(cell, str) or len(cell) > _LONGEST:
        return ""
    word = name_key(cell).replace("’", "'")
    return " ".join(re.sub(r"\(.*?\)|【.*?】|[_*:?\ufeff\u200b-]", " ", word).split()) or word


def _best(words: list[str], patterns: Sequence[str]) -> tuple[int, list[int]]:
    for doubt, pattern in enumerate(patterns):
        if columns := [column for column, word in enumerate(words) if word and re.search(pattern, word)]:
            return doubt, columns
    return len(patterns), []
