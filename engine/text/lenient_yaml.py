"""Turning YAML as people type and paste it into YAML that a parser takes.

Only punctuation that shapes the document changes: names and prose stay as typed, and rows keep their numbers.
"""

import json
import re

from engine.text.spelling import spelling

_PROSE = frozenset({"name", "description", "reason", "player", "entry", "winner", "label", "target"})
_LISTS_OF_NAMES = frozenset({"seeds", "between", "entries"})
_ENTRY_KEYS = frozenset({"sheet", "player"})
_OPENERS, _CLOSERS = "[{［｛〔【", "]}］｝〕】"
_NARROW = dict(zip(_OPENERS + _CLOSERS, "[{[{[[]}]}]]", strict=True))

# Repeats are bounded or possessive throughout, so that no text makes a pattern backtrack for long.
_QUOTING = re.compile(r"^(?:[>＞] ?)++", re.MULTILINE)
_UNQUOTED_ROW = re.compile(r"^(?![>＞])[^\S\n]*+\S", re.MULTILINE)
_FENCE = re.compile(
    r"^(?:(?:`{3,}+|~{3,}+) ?\w*+|\[/?(?:code|quote)(?:=[^\]\n]{0,80}+)?\])[^\S\n]*+$", re.MULTILINE | re.I
)
_SPACE = r"[ \xa0\u3000]"
_CURLY = r"[“”＂][^“”＂]{0,5000}+[“”＂]|‘[^‘’]{0,5000}+’"
_INDENT = re.compile(r"[ \xa0\u3000\u200b]*+")
_DASH = re.compile(rf"[-－−–・•](?:{_SPACE}++|$|(?=[^\W\d]|[{re.escape(_OPENERS)}]))")
_KEY = re.compile(
    rf"""(?P<key>\w[\w \u3000\xa0－-]{{0,40}}+|{_CURLY}|"[^"]{{0,40}}+"|'[^']{{0,40}}+'){_SPACE}*+"""
    rf"(?P<colon>：|:(?!//)){_SPACE}*+"
)
_WHOLLY_CURLY = re.compile(rf"({_CURLY})(?={_SPACE}*+(?:$|#|[,，、{re.escape(_CLOSERS)}]))")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.?)*+(")?|'(?:[^']|'')*+(')?""")
_GAP = re.compile(r"\s*+")
_COMMENT = re.compile(r"\s#")
_BRACKETS_MEET = re.compile(r"[〕】］]\s*+[〔【［]")
_PLAIN = re.compile(r"(?:[^,，、\[\]{}［｛〔【］｝〕】\s]|[^\S ]| (?!#))*+")


def unwrap(text: str) -> str:
    """Text with no byte-order mark, forum quoting or code fences, and with one kind of line end."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = _FENCE.sub("", text)
    return text if _UNQUOTED_ROW.search(text) else _FENCE.sub("", _QUOTING.sub("", text))


def mend(text: str) -> str:
    """Full-width indents, dashes, colons, commas and brackets, curly quotes, and spaces left out."""
    return "\n".join(map(_Mender().mend_row, text.split("\n")))


def _straighten(curly: str) -> str:
    return json.dumps(curly[1:-1], ensure_ascii=False)


class _Mender:
    def __init__(self) -> None:
        self.key = ""
        self.key_is_curly = False
        self.text_past: int | None = None
        """Rows indented further than this carry on a text."""
        self.empty_at: int | None = None
        self.names_at: int | None = None
        self.open: list[str] = []
        self.in_quote = ""
        self.wants_key = True
        self.is_wide = False
        self.in_plain = False

    def mend_row(self, row: str) -> str:
        if self.open:
            return self.mend_flow(row)
        body = row[_skip(_INDENT, row, 0) :]
        typed = row[: len(row) - len(body)]
        lead = typed.replace("\u3000", "  ").replace("\xa0", " ").replace("\u200b", "")
        if self.text_past is not None and (not body or len(lead) > self.text_past):
            return row if len(row) - len(row.lstrip(" ")) > self.text_past else lead + body
        self.text_past = None
        if not body or body.startswith(("#", "---", "\t")):
            return lead + body
        if self.key in _PROSE and self.empty_at is not None and len(lead) > self.empty_at:
            self.text_past, self.empty_at = self.empty_at, None  # The text starts under its key.
            return lead + body

        column, position, is_item = None, 0, False
        in_names = self.names_at is not None and len(lead) >= self.names_at
        while (dash := _DASH.match(body, position)) and not (is_item and in_names) and position < 100:
            column, position, is_item = len(lead), dash.end(), True
            lead += "-" + " " * max(len(dash[0]) - 1, 1)
        is_prose = is_item and in_names
        if (key := _KEY.match(body, position)) and _is_key(key, is_item=is_item, in_names=in_names):
            column, position = len(lead), key.end()
            lead += self.take_key(key)
            is_prose = self.key in _PROSE
            self.names_at = column if self.key in _LISTS_OF_NAMES else None
        value = body[position:]

        bare = _COMMENT.split(value, 1)[0].rstrip()
        self.empty_at = None if bare else column
        if bare.startswith(("[", "{")) or (
            bare and bare[0] in _OPENERS and (bare[-1] in _CLOSERS or len(bare) == 1) and not is_prose
        ):
            return lead + self.mend_flow(value)
        if bare and bare[0] != "#" and not (bare[0] == "&" and " " not in bare):
            self.text_past = column
        if _WHOLLY_CURLY.fullmatch(bare) and self.are_quotes(bare):
            value = _straighten(bare) + value[len(bare) :]
        return lead + value

    def take_key(self, key: re.Match[str]) -> str:
        word = key["key"].rstrip()
        self.key, self.key_is_curly = spelling(word), word[0] in "“”＂‘"
        return f"{_straighten(word) if self.key_is_curly else word}: "

    def are_quotes(self, curly: str) -> bool:
        """A name may have quotes of its own, unless it could not be read without real ones."""
        return self.key not in ("name", "player") or self.key_is_curly or ": " in curly

    def mend_flow(self, row: str) -> str:
        """A row of a list or mapping in brackets, which may have opened on an earlier row."""
        parts, position = [], 0
        if self.in_quote and (quoted := _QUOTED.match(self.in_quote + row)):
            position = quoted.end() - 1
            parts.append(row[:position])
            self.in_quote = "" if quoted.lastindex else self.in_quote
        while (start := _skip(_GAP, row, position)) < len(row):
            parts.append(" " * (start - position))
            mark, position = row[start], start + 1
            in_mapping = self.open[-1:] == ["{"]
            is_prose = (
                (not self.wants_key and self.key in _PROSE) if in_mapping else self.key in _LISTS_OF_NAMES
            )
            starts_value = len(parts) < 2 or parts[-2] in ("[", ",") or parts[-2].endswith(": ")
            if mark == "#" or (len(parts) > 1 and not self.open):
                return "".join(parts) + row[start:]
            was_plain, self.in_plain = self.in_plain, False
            if was_plain and is_prose and len(parts) == 1 and mark not in ",]}" and not self.is_wide:
                position = max(position, _end_of_plain(row, start, in_mapping, is_prose, self.is_wide))
                part, self.in_plain = row[start:position], True
            elif mark in "[{" or (mark in _OPENERS and not (is_prose and self.open)):
                self.is_wide = mark not in "[{"
                self.open.append(_NARROW[mark])
                part, self.wants_key = _NARROW[mark], True
            elif self.is_wide and len(self.open) == 1 and (meeting := _BRACKETS_MEET.match(row, start)):
                part, position = ", ", meeting.end()
            elif mark in "]}" or (mark in _CLOSERS and (self.is_wide or not (is_prose and starts_value))):
                del self.open[-1:]
                part = _NARROW[mark]
            elif mark == "," or (mark in "，、" and not (is_prose and starts_value)):
                part, self.wants_key = ",", True
            elif in_mapping and self.wants_key and (key := _KEY.match(row, start)):
                part, position, self.wants_key = self.take_key(key), key.end(), False
            elif quoted := _QUOTED.match(row, start):
                part, position = quoted[0], quoted.end()
                self.in_quote = "" if quoted.lastindex else mark
            elif (curly := _WHOLLY_CURLY.match(row, start)) and (not in_mapping or self.are_quotes(curly[1])):
                part, position = _straighten(curly[1]), curly.end()
            else:
                position = max(position, _end_of_plain(row, start, in_mapping, is_prose, self.is_wide))
                part, self.in_plain = row[start:position], True
            parts.append(part)
        return "".join(parts)


def _is_key(key: re.Match[str], *, is_item: bool, in_names: bool) -> bool:
    """In a list of names, `1:30` and `Re:Zero` are names."""
    is_sound = key["colon"] == ":" and key.string[key.end("colon") :][:1] in ("", " ")
    if is_sound or not is_item:
        return True
    return spelling(key["key"]) in _ENTRY_KEYS if in_names else not key["key"][0].isdigit()


def _end_of_plain(row: str, position: int, in_mapping: bool, is_prose: bool, is_wide: bool) -> int:
    """Prose keeps the full-width brackets that it opens, and any full-width comma that no key follows."""
    opened = 0
    while (position := _skip(_PLAIN, row, position)) < len(row):
        mark = row[position]
        if mark in "［｛〔【":
            opened += 1
        elif mark in "］｝〕】" and (opened or (is_prose and not is_wide)):
            opened = max(opened - 1, 0)
        elif not (mark in "，、" and is_prose) or (in_mapping and _starts_key(row, position + 1)):
            break
        position += 1
    return position


def _starts_key(row: str, position: int) -> bool:
    key = _KEY.match(row, _skip(_GAP, row, position))
    return bool(key and re.fullmatch("[a-z]{2,}", spelling(key["key"])))


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
