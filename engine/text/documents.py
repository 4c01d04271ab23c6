"""The one reader of YAML and JSON.

Every scalar stays the text that was typed, so `No`, `007` and `1:30` are never turned into something else;
whoever knows that a field is a number converts it. Only an empty value, `null` and `~` become None.
"""

import json
import re
from dataclasses import dataclass
from typing import Any, NoReturn

import yaml

from engine.text.i18n import gettext as _
from engine.text.lenient_yaml import mend, unwrap
from engine.text.remarks import Location, MalformedError, Remark

MAX_DEPTH = 20
MAX_LEAGUE_CHARS = 32 * 1024 * 1024
MAX_REPEATS_REPORTED = 100
# What an alias is charged for each value that it repeats, on top of the value's characters.
VALUE_WEIGHT = 8

_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_TEXT_TAG = "tag:yaml.org,2002:str"
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s,:\[\]{}]+')


def read_document(text: str, *, max_chars: int) -> Any:
    """Dicts with text keys, lists, text and None. Raises `MalformedError`, naming the line."""
    document, repeats = read_despite_repeats(text, max_chars=max_chars)
    if repeats:
        raise MalformedError(repeats)
    return document


def read_despite_repeats(text: str, *, max_chars: int, mended: bool = True) -> tuple[Any, list[Remark]]:
    """As `read_document`, but hands back repeated keys, for a caller that has more problems to add."""
    check_length(text, max_chars)
    text = unwrap(text)
    builder = _Builder(max_chars)
    # JSON is not quite a subset of YAML: tabs and surrogate pairs set them apart.
    if _is_json(text):
        _feed_json(text, builder)
    else:
        _feed_yaml(mend(text) if mended else text, builder)
    return builder.document, builder.repeats


def check_length(text: str, max_chars: int) -> None:
    if len(text) > max_chars:
        message = _("This text has %(length)d characters; the limit is %(limit)d.")
        raise MalformedError([Remark("too_long", message % {"length": len(text), "limit": max_chars})])


@dataclass(slots=True)
class _Node:
    """A value, with what it would cost to write it out again at an alias."""

    value: Any
    anchor: str | None = None
    weight: int = VALUE_WEIGHT
    depth: int = 0
    key: str | None = None


class _Builder:
    """Assembles a document from a parser's events, without recursion, and stops at the first limit."""

    def __init__(self, max_chars: int) -> None:
        self.document: Any = None
        self.repeats: list[Remark] = []
        self.line = 1
        self._open: list[_Node] = []
        self._anchors: dict[str, _Node] = {}
        self._alias_allowance = max_chars

    def refuse(self, code: str, message: str, **values: object) -> NoReturn:
        raise MalformedError([*self.repeats, Remark(code, message % {"line": self.line, **values})])

    def begin(self, container: list[Any] | dict[str, Any], anchor: str | None = None) -> None:
        self._check_depth(1)
        self._open.append(_Node(container, anchor, depth=1))

    def end(self) -> None:
        self._place(self._open.pop())

    def scalar(self, text: str, *, plain: bool, anchor: str | None = None) -> None:
        is_null = plain and text in _NULLS and not self._expects_key()
        self._place(_Node(None if is_null else text, anchor, VALUE_WEIGHT + len(text)))

    def alias(self, anchor: str) -> None:
        node = self._anchors.get(anchor)
        if node is None:
            message = _("Line %(line)d: no finished value is named %(name)r. Put text with a * in quotes.")
            self.refuse("unknown_alias", message, name=anchor[:40])
        self._check_depth(node.depth)
        self._alias_allowance -= node.weight
        if self._alias_allowance < 0:
            self.refuse("too_many_aliases", _("Line %(line)d: aliases repeat too much. Use fewer of them."))
        self._place(node)

    def _check_depth(self, more: int) -> None:
        if len(self._open) + more > MAX_DEPTH:
            self.refuse("too_deep", _("Line %(line)d is nested more than %(limit)d deep."), limit=MAX_DEPTH)

    def _expects_key(self) -> bool:
        return bool(self._open) and self._open[-1].key is None and isinstance(self._open[-1].value, dict)

    def _place(self, node: _Node) -> None:
        if node.anchor:
            self._anchors[node.anchor] = node
        if not self._open:
            self.document = node.value
            return
        parent = self._open[-1]
        parent.weight += node.weight
        if node.depth >= parent.depth:
            parent.depth = node.depth + 1
        if isinstance(parent.value, list):
            parent.value.append(node.value)
        elif parent.key is not None:
            parent.value.setdefault(parent.key, node.value)
            parent.key = None
        elif isinstance(node.value, str):
            parent.key = node.value
            if node.value in parent.value and len(self.repeats) < MAX_REPEATS_REPORTED:
                message = _("Line %(line)d repeats the key %(key)r. Keep only one.")
                message %= {"line": self.line, "key": node.value[:40]}
                self.repeats.append(Remark("repeated_key", message, self._location()))
        else:
            self.refuse("syntax", _("Line %(line)d: a key must be plain text."))

    def _location(self) -> Location:
        return tuple(len(node.value) if node.key is None else repr(node.key)[1:-1] for node in self._open)


def _is_json(text: str) -> bool:
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError:
        return False
    except RecursionError:  # Valid until far past the depth at which the builder will refuse it.
        pass
    return True


def _feed_json(text: str, builder: _Builder) -> None:
    """Walk JSON that is known to be valid. `json.loads` itself cannot say on which line a key repeats."""
    for builder.line, line in enumerate(text.split("\n"), 1):
        for token in _JSON_TOKEN.findall(line):
            if token[0] == '"':
                builder.scalar(json.loads(token) if "\\" in token else token[1:-1], plain=False)
            elif token in "[{":
                builder.begin([] if token == "[" else {})
            elif token in "]}":
                builder.end()
            else:
                builder.scalar(token, plain=True)


def _feed_yaml(text: str, builder: _Builder) -> None:
    """Only the parser runs: libyaml's composer recurses in C, and deep nesting would crash the process."""
    if unreadable := yaml.reader.Reader.NON_PRINTABLE.search(text):
        builder.line = text.count("\n", 0, unreadable.start()) + 1
        message = _("Line %(line)d holds the control character %(character)r. Remove it.")
        builder.refuse("syntax", message, character=unreadable.group())
    documents = 0
    try:
        for event in yaml.parse(text, Loader=_Loader):
            builder.line = event.start_mark.line + 1 if event.start_mark else builder.line
            documents += isinstance(event, yaml.DocumentStartEvent)
            if documents > 1:
                builder.refuse("syntax", _("Line %(line)d starts a second document. Keep only one."))
            _feed_event(event, builder)
    except MalformedError:
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # The last two come from bad escapes.
        _refuse_syntax(error, text, builder)


def _feed_event(event: yaml.Event, builder: _Builder) -> None:
    if getattr(event, "tag", None) not in (None, _TEXT_TAG):
        builder.refuse("syntax", _("Line %(line)d has a YAML tag. Put text that starts with ! in quotes."))
    if isinstance(event, yaml.ScalarEvent):
        builder.scalar(event.value, plain=not event.style and not event.tag, anchor=event.anchor)
    elif isinstance(event, yaml.CollectionStartEvent):
        builder.begin({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor)
    elif isinstance(event, yaml.CollectionEndEvent):
        builder.end()
    elif isinstance(event, yaml.AliasEvent):
        builder.alias(str(event.anchor))


def _refuse_syntax(error: Exception, text: str, builder: _Builder) -> NoReturn:
    lines = text.rstrip().split("\n")
    if mark := getattr(error, "problem_mark", None):
        builder.line = min(mark.line + 1, len(lines))
    if "\t" in "".join(lines[builder.line - 1 : builder.line]) and not text.lstrip().startswith(("{", "[")):
        builder.refuse("syntax", _("Line %(line)d is not valid YAML. Indent with spaces, not tabs."))
    message = _(
        "Line %(line)d is not valid YAML or JSON (%(reason)s). "
        "Check the indents, brackets and quotes there and just above."
    )
    builder.refuse("syntax", message, reason=getattr(error, "problem", None) or type(error).__name__)
