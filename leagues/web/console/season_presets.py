"""Ready-made seasons, as a stage form's starting values."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.stages import Format
from engine.values import Json

_SHAPE = ("format", "groups", "rounds", "third_place", "final_reset", "take", "take_per_group")
"""The fields that a preset decides."""


@dataclass(frozen=True)
class Season:
    title: str
    summary: str
    stages: list[Json]


def season_presets(game: AnyGame) -> dict[str, Season]:
    words = game.display.rule_book.words()
    return {
        "round_robin": Season(
            _("One round robin"),
            _("Everyone meets everyone once. The quickest start."),
            [{"name": _("Round robin")}],
        ),
        "two_stages": Season(
            words.two_stages,
            words.two_stages_summary,
            [{"name": _("First half")}, {"name": _("Second half")}],
        ),
        "cup": Season(
            _("Groups, then a knockout"),
            _("The best two of each group go on. For four entries or more."),
            [
                {"name": _("Group stage"), "groups": 2},
                {"name": _("Knockout"), "format": Format.SINGLE_ELIMINATION, "take_per_group": 2},
            ],
        ),
        "swiss": Season(
            _("Swiss"),
            _("A few rounds against opponents on equal points. For a large field."),
            [{"name": _("Swiss"), "format": Format.SWISS}],
        ),
        "double_elimination": Season(
            _("Double elimination"),
            _("A bracket in which it takes two losses to go out."),
            [{"name": _("Double elimination"), "format": Format.DOUBLE_ELIMINATION}],
        ),
    }


def own_part(typed: Json, seasons: dict[str, Season]) -> Json:
    """Return the fields of a stage that its organiser filled in, and that no preset decides."""
    suggested = {stage["name"] for season in seasons.values() for stage in season.stages}
    own = {name: value for name, value in typed.items() if name not in _SHAPE and value not in (None, "")}
    if own.get("name") in suggested:
        del own["name"]
    return {} if own.keys() <= {"unit"} else own  # A list always has something chosen.
