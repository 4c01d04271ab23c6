"""The original's text notation, extended so that it can hold any sheet. `docs/sheets.md` has the grammar.

This module only turns the text into a sheet's mapping form; `reading` judges that like any other.
"""

import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from engine.duel.labels import has_misleading_suffix, is_rest, standard_label, tidy
from engine.duel.rules import MAX_BUDGET
from engine.duel.sheet import MAX_STEPS, REST
from engine.duel.wording import show_label
from engine.text.fields import Problems, show, whole_number
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop
from engine.text.remarks import MalformedError

_MENTIONED = {
    "skill": gettext_noop("skill"),
    "level": gettext_noop("level"),
    "target": gettext_noop("target"),
}
_FIELDS = {
    **dict.fromkeys(("名前", "name"), "name"),
    "hp": "hp",
    **dict.fromkeys(("素早さ", "すばやさ", "speed"), "speed"),
    **dict.fromkeys(("スキル", "skills", "skill"), "skills"),
    **dict.fromkeys(("所持", "owns"), "owns"),
}
_MAX_FAULTS = 20
# Repeats are bounded or possessive throughout, so that no text makes a pattern backtrack for long.
_QUOTED = r'"(?:[^"\\\n]|\\.){0,200}+"'
_KEY = rf"(?a:{'|'.join(_FIELDS)}) ?:"
_LEVEL = r"(?:lv\.?|level|レベル) ?"
_WORDS = rf'(?:(?!{_LEVEL}\d|->)[^*×✕✖="→>])++'

_WIDE = re.compile(rf"({_QUOTED})|[\uff01-\uffee]++|[^\S\n]++")
_FIELD = re.compile(rf"({_KEY}) ?", re.IGNORECASE)
_NAME = re.compile(rf"({_QUOTED})(?= ?(?:{_KEY}|$))|.*?(?={_KEY}|$)", re.IGNORECASE)
_NUMBER = re.compile(r"(?>\d++(?:\.\d++)?|[^ :(,、〔\[【]++)(?! ?:)")
_HP_WORKING = re.compile(r" ?\( ?(\d{1,9}) ?[*×xX] ?(\d{1,9}) ?\)")
_LINE_NUMBER = re.compile(r"\( ?(\d{1,9}) ?\) ?:?|(\d{1,9}) ?:")
_BRACKET = re.compile(rf"[〔\[【]((?:{_QUOTED}|[^〔〕\[\]【】])*+)[〕\]】]")
_GAP = re.compile(r"[ ,、]*+")
_HEAD = re.compile(_WORDS, re.IGNORECASE)
_DETAIL = re.compile(
    rf"(?:{_LEVEL}(?P<level>\d++)|[*×✕✖] ?(?P<cells>\d++)|= ?(?P<label>{_QUOTED})"
    rf"|(?:→|->|>) ?(?P<target>{_QUOTED}|{_WORDS})) ?",
    re.IGNORECASE,
)
_YAML_SIGN = re.compile(r"\A\s*+\{|^ ?(?:lines|ライン) ?:", re.IGNORECASE | re.MULTILINE)
_NOTATION_SIGN = re.compile(
    r"^ ?(?:(?:名前|素早さ|すばやさ|スキル|所持|owns) ?:"
    r"|(?:skills? ?: ?)?(?:\( ?\d++ ?\)|\d++ ?:)|skills? ?: ?[〔【])",
    re.IGNORECASE | re.MULTILINE,
)
_HP_AFTER_NAME = re.compile(r"^ ?name ?:.* hp ?: ?\d", re.IGNORECASE | re.MULTILINE)
_HP_ALONE = re.compile(r"^ ?hp ?:", re.IGNORECASE | re.MULTILINE)


def _narrow(text: str) -> str:
    """Text in ordinary-width characters with single spaces, except inside quotes."""

    def narrowed(match: re.Match[str]) -> str:
        return match[1] or (" " if match[0].isspace() else unicodedata.normalize("NFKC", match[0]))

    return _WIDE.sub(narrowed, "\n".join(text.splitlines()))


def is_notation(text: str) -> bool:
    text = _narrow(text)
    if _YAML_SIGN.search(text):
        return False
    return bool(_NOTATION_SIGN.search(text) or (_HP_AFTER_NAME.search(text) and not _HP_ALONE.search(text)))


@dataclass(frozen=True, slots=True)
class Mention:
    """What one pair of brackets says. A rest has no `skill`."""

    skill: str | None
    label: str
    level: str | None = None
    target: str | None = None
    cells: str | None = None


def read_mention(inside: str) -> Mention | None:
    """The text between a pair of brackets, or None if it makes no sense."""
    inside = inside.strip()
    head = _HEAD.match(inside)
    if head is None:
        return None
    details: dict[str, str] = {}
    position = head.end()
    while position < len(inside):
        detail = _DETAIL.match(inside, position)
        if detail is None or detail.lastgroup is None or detail.lastgroup in details:
            return None
        value = detail[detail.lastgroup]
        if value.startswith('"'):
            value = _unquote(value)
        elif detail.lastgroup == "target":
            value = standard_label(value)[1]
        details[detail.lastgroup], position = value, detail.end()
    if is_rest(head[0]):
        return Mention(None, REST, cells=details.get("cells")) if set(details) <= {"cells"} else None
    kind, label = standard_label(head[0])
    if kind and has_misleading_suffix(kind, label):
        return None
    return Mention(kind.value if kind else head[0].strip(), tidy(details.pop("label", label)), **details)


def _unquote(quoted: str) -> str:
    try:
        return str(json.loads(quoted))
    except json.JSONDecodeError:  # A lone backslash, which means itself.
        return quoted[1:-1]


def read_notation(text: str, problems: Problems) -> dict[str, Any]:
    reader = _Reader(problems)
    for number, row in enumerate(_narrow(text).split("\n"), 1):
        reader.read_row(number, row.strip())
    return reader.finish()


class _Reader:
    """Reads rows of text. ("Row" here, since a "line" is part of a sheet.)"""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self.fields: dict[str, str | None] = {}
        self.lines: list[list[Mention]] = []
        self.owned: list[Mention] = []
        self.current: list[Mention] | None = None
        self.mentions = 0
        self.number, self.row, self.position = 0, "", 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.row, self.position):
            self.position = match.end()
        return match

    def fault(self, code: str, message: str, **values: object) -> None:
        self.problems.add(code, (), message, row=self.number, **values)
        if len(self.problems.found) >= _MAX_FAULTS:
            raise MalformedError(self.problems.found)

    def read_row(self, number: int, row: str) -> None:
        self.number, self.row, self.position = number, row, 0
        while self.take(_GAP) and self.position < len(row) and row[self.position] != "#":
            if field := self.take(_FIELD):
                self.read_field(field[1].rstrip(" :"))
            elif start := self.take(_LINE_NUMBER):
                self.start_line(int(start[1] or start[2]))
            elif bracket := self.take(_BRACKET):
                self.read_bracket(bracket)
            else:
                message = _(
                    "Row %(row)d of the text cannot be read from %(text)s. "
                    "Expected a field such as 'HP:30', a line such as '1:', or a skill such as 〔attack〕."
                )
                self.fault("syntax", message, text=show(row[self.position :]))
                return

    def read_field(self, key: str) -> None:
        field = _FIELDS[key.lower()]
        value = None
        if field == "name" and (name := self.take(_NAME)):
            value = _unquote(name[1]) if name[1] else name[0]
        elif field == "owns":
            self.current = self.owned
        elif number := self.take(_NUMBER):
            value = number[0]
        if field == "skills" and value is None:  # Only a heading for the lines, not a count.
            self.current = None
            return
        if field in self.fields:
            self.fault("repeated_key", _("Row %(row)d gives %(key)s again. Keep only one."), key=show(key))
        self.fields.setdefault(field, value)
        working = self.take(_HP_WORKING) if field == "hp" else None
        if working and (product := int(working[1]) * int(working[2])) != whole_number(value):
            message = _("HP is given as %(hp)s, but %(working)s makes %(product)d. Make them agree.")
            values = {"hp": show(value), "working": working[0].strip(), "product": product}
            self.problems.add("hp_disagrees", ("hp",), message, **values)

    def start_line(self, number: int) -> None:
        self.current = []
        self.lines.append(self.current)
        if number != len(self.lines):
            message = _(
                "Row %(row)d starts line %(stated)d, where line %(next)d is due. Number them in order."
            )
            self.fault("line_out_of_order", message, stated=number, next=len(self.lines))

    def read_bracket(self, bracket: re.Match[str]) -> None:
        self.mentions += 1
        if self.mentions > MAX_STEPS + MAX_BUDGET:
            self.fault("too_many", _("By row %(row)d there are more than %(limit)d steps."), limit=MAX_STEPS)
            raise MalformedError(self.problems.found)
        if self.current is None:
            self.current = []
            self.lines.append(self.current)
        mention = read_mention(bracket[1])
        if mention is None or (self.current is self.owned and (mention.cells or not mention.skill)):
            message = _(
                "Row %(row)d: %(text)s cannot be read. "
                "Write one skill in each pair of brackets, like 〔stun Lv2→sonic〕 or 〔smash*3〕."
            )
            self.fault("syntax", message, text=show(bracket[0]))
        else:
            self.current.append(mention)

    def finish(self) -> dict[str, Any]:
        skills = self.collect_skills()
        stated = self.fields.get("skills")
        if stated is not None and whole_number(stated) != len(skills):
            message = _(
                "The number of skills is given as %(stated)s, but the sheet names %(count)d. Make them agree."
            )
            self.problems.add("count_disagrees", ("skills",), message, stated=show(stated), count=len(skills))
        return {
            **{field: self.fields[field] for field in ("name", "hp", "speed") if field in self.fields},
            "skills": skills,
            "lines": [[m.label + (f"*{m.cells}" if m.cells else "") for m in line] for line in self.lines],
        }

    def collect_skills(self) -> list[dict[str, str]]:
        """A skill's level and target may stand at any of its mentions, as long as they agree."""
        skills: dict[str, dict[str, str]] = {}
        for mention in (mention for line in (self.owned, *self.lines) for mention in line if mention.skill):
            skill = skills.setdefault(mention.label, {"label": mention.label})
            for key, word in _MENTIONED.items():
                value = getattr(mention, key)
                if value is not None and skill.setdefault(key, value) != value:
                    message = _(
                        "%(label)s is given both %(first)s and %(second)s as its %(key)s. "
                        "Keep one, or tell two copies apart with suffixes, as in 〔trap A〕〔trap B〕."
                    )
                    where = ("skills", list(skills).index(mention.label), key)
                    values = {
                        "label": show_label(mention.label),
                        "first": show(skill[key]),
                        "second": show(value),
                    }
                    self.problems.add("mentions_disagree", where, message, key=_(word), **values)
        return list(skills.values())
