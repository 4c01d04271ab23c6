"""How a label is spelled: `トラップA`, `Trap A` and `trap-a` all name the same copy of Trap."""

import re
import unicodedata
from collections.abc import Iterable

from engine.duel.sheet import REST
from engine.duel.skills import KINDS_BY_NAME, Kind
from engine.text.fields import fold, nearest

JAPANESE_REST = "休み"
_PLAIN_SUFFIX = re.compile(r"(?!.*(?:lv|level|レベル)\d)[^\W_]*")
_MISLEADING_SUFFIX = re.compile(
    r"[,、+/⇒⇨➡➔➝⟶←]|\(\d+\)|(?<![a-z])[xl] ?\d|\d ?(?:x$|[回個連]|マス|ターン|cell|turn|time)"
)


def tidy(label: str) -> str:
    """A label as it is stored: in ordinary-width characters, with its letter case kept."""
    return unicodedata.normalize("NFKC", label).strip()


def is_rest(text: str) -> bool:
    return fold(text) in (REST, JAPANESE_REST)


def standard_label(text: str) -> tuple[Kind | None, str]:
    """The kind that `text` starts with, if any, and the one spelling of all texts that mean the same."""
    folded = fold(text)
    for name, kind in KINDS_BY_NAME.items():
        if folded.startswith(name):
            suffix = folded.removeprefix(name).lstrip(" -_")
            return kind, tidy(f"{kind}-{suffix}") if suffix else kind.value
    return None, folded


def has_misleading_suffix(kind: Kind, label: str) -> bool:
    """`smash-x3` or `stun-sonic` was more likely meant as a count, a level, a target or a second step."""
    suffix = label.removeprefix(kind).removeprefix("-")
    return bool(_MISLEADING_SUFFIX.search(suffix)) or is_rest(suffix) or suffix in KINDS_BY_NAME


def japanese_label(kind: Kind, label: str) -> str | None:
    """`トラップA` for a Trap labelled `trap-a`; None for a label that no such name stands for."""
    suffix = label.removeprefix(kind).removeprefix("-")
    name = kind.japanese + suffix.upper()
    is_plain = _PLAIN_SUFFIX.fullmatch(suffix) and not has_misleading_suffix(kind, label)
    return name if is_plain and standard_label(name) == (kind, label) else None


class Labels:
    """A sheet's labels. An exact spelling wins; any other must fit only one of them.

    One that is `misspelt`, for a skill's name, also answers to that name, so that one slip is told once.
    """

    def __init__(self, labels: Iterable[str], misspelt: Iterable[str] = ()) -> None:
        self.exact = dict.fromkeys(labels)
        self._loose: dict[str, list[str]] = {}
        for label in self.exact:
            self._loose.setdefault(standard_label(label)[1], []).append(label)
        for label in misspelt:
            if name := nearest(label, KINDS_BY_NAME):
                self._loose.setdefault(KINDS_BY_NAME[name].value, [label])

    def find(self, text: str) -> str | None:
        if (label := tidy(text)) in self.exact:
            return label
        matches = self._loose.get(standard_label(text)[1], [])
        return matches[0] if len(matches) == 1 else None
