"""What the pages call a skill of a sheet."""

from engine.duel.labels import japanese_label, standard_label
from engine.duel.wording import label_name, skill_title


def title_parts(label: str) -> tuple[str, str]:
    """The skill's name, and what tells this copy from the others. A label of one's own is all name."""
    kind, standard = standard_label(label)
    if kind is None or standard != label or japanese_label(kind, label) is None:
        return label_name(label), ""
    return skill_title(kind), label.removeprefix(kind).removeprefix("-").upper()


def label_title(label: str) -> str:
    """`label_name` as in a heading: `trap-a` is Trap A or トラップA."""
    name, copy = title_parts(label)
    return f"{name} {copy}" if copy and name.isascii() else name + copy
