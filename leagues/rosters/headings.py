"""Finding the row of headings, which may be a form's questions, in English or Japanese."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from leagues.names import name_key
from leagues.rosters.cells import Cell, Line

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
    r"\b(who (are you|is playing)|call you|known as|surname|alias|gamertag|ign)\b|^discord( tag)?$"
    r"|(ユーザー?|表示|呼び)名|ネーム|どなた|^[姓名]$",
)
VAGUE = 4
"""From this doubt on, a heading says that its column holds a name, but not whose."""
_ADDRESS = re.compile("mail|メール")
_NOT_A_PLAYER = re.compile(
    rf"character|キャラ|{_ADDRESS.pattern}|sheet|シート|\b(id|number|team|squad)\b|番号|フリガナ|ふりがな|チーム|部隊"
)
# A name that is split over two columns. The part may be an aside, as in 氏名(姓).
_FAMILY_NAME = re.compile(r"\b(last|family|sur)[ _-]?name|name\W+last\b|(?<!旧)姓(?!名)|[苗名]字")
_GIVEN_NAME = (
    r"\b(first|given|fore)[ _-]?name|name\W+first\b|(^|\W)名($|\W)|下の(お?名前)",
    r"^(name|お?名前)$",
)
_TIME = (
    r"time ?stamp|タイムスタンプ|completion time|完了時刻",
    r"\b(submitted|submission (date|time)|sent at)\b|(送信|回答|投稿|提出|受付)(日|時)",
    r"^(date|time|date ?time|日時|日付|時刻)$",
)


@dataclass(frozen=True)
class Column:
    """What a heading may mean. A split name has several `indexes`."""

    doubt: int
    indexes: tuple[int, ...]


@dataclass(frozen=True)
class Headings:
    """Each list of columns has the surest first."""

    number: int
    cells: list[Cell]
    doubt: int
    """The lower, the surer that this row is the headings."""
    sheets: list[Column]
    players: list[Column]
    times: list[Column]


def find_headings(top: Sequence[Line]) -> Headings | None:
    """The likeliest of these rows, so that a title which speaks of sheets is passed over."""
    found = [headings for line in top if (headings := _as_headings(*line))]
    return min(found, key=lambda headings: headings.doubt, default=None)


def _as_headings(number: int, cells: list[Cell]) -> Headings | None:
    whole = [name_key(cell) if isinstance(cell, str) and len(cell) <= _LONGEST else "" for cell in cells]
    words = [_tidy(word) for word in whole]
    if not (sheets := _fitting(words, _SHEET)):
        return None
    players = _players(whole, words)
    sheets_alone = sheets[0].doubt == 0 and sum(map(bool, words)) == 1
    # Such a file is refused, but for its true cause.
    addresses_alone = sheets[0].doubt <= 1 and any(
        _ADDRESS.search(word) for index, word in enumerate(words) if index not in sheets[0].indexes
    )
    if not (players or sheets_alone or addresses_alone):
        return None
    doubt = sheets[0].doubt + players[0].doubt if players else len(_SHEET) + len(_PLAYER)
    return Headings(number, cells, doubt, sheets, players, _fitting(words, _TIME))


def _players(whole: list[str], words: list[str]) -> list[Column]:
    words = ["" if _NOT_A_PLAYER.search(word) else word for word in words]
    columns = _fitting(words, _PLAYER)
    whole = [each if word else "" for each, word in zip(whole, words, strict=True)]
    family = _fitting(whole, [_FAMILY_NAME.pattern])[:1]
    # 'First and last name' is both, and so is whole.
    given = [each for each in _fitting(whole, _GIVEN_NAME) if not _FAMILY_NAME.search(whole[each.indexes[0]])]
    if family and given:
        parts = {*family[0].indexes, *given[0].indexes}
        doubt = min([VAGUE + 1, *(each.doubt for each in columns if each.indexes[0] in parts)])
        columns = [each for each in columns if each.indexes[0] not in parts]
        columns.append(Column(doubt, tuple(sorted(parts))))
    return sorted(columns, key=lambda column: column.doubt)


def _tidy(heading: str) -> str:
    """Without a form's asides, such as '(required)'."""
    word = heading.replace("’", "'")
    return " ".join(re.sub(r"\(.*?\)|【.*?】|[_*:?-]", " ", word).split()) or word


def _fitting(words: list[str], patterns: Sequence[str]) -> list[Column]:
    doubts: dict[int, int] = {}
    for doubt, pattern in enumerate(patterns):
        for index, word in enumerate(words):
            if word and re.search(pattern, word):
                doubts.setdefault(index, doubt)
    return [Column(doubt, (index,)) for index, doubt in doubts.items()]
