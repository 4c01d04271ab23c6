"""The criteria that an organiser may list: their names, their wording and what each one counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from engine.text.fields import advice, show
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop, listed
from engine.text.remarks import InputError, Remark


class Measure(Enum):
    """What a criterion counts. `Crosstable` totals it, and `explain.shares` splits a total by opponent."""

    POINTS = auto()
    WINS = auto()
    SCORE = auto()
    DIFFERENCE = auto()
    SONNEBORN_BERGER = auto()
    BUCHHOLZ = auto()

    @property
    def counts_byes(self) -> bool:
        return self in (Measure.POINTS, Measure.SONNEBORN_BERGER, Measure.BUCHHOLZ)


@dataclass(frozen=True, slots=True)
class Criterion:
    """Pass `title` and `rule` through `gettext` to show them. The higher figure always ranks first."""

    title: str
    rule: str
    measure: Measure
    among_tied: bool = False


CRITERIA = {
    "points": Criterion(
        gettext_noop("Points"),
        gettext_noop("The points for every win, draw and loss, with a win's points for a bye."),
        Measure.POINTS,
    ),
    "head_to_head": Criterion(
        gettext_noop("Head-to-head"),
        gettext_noop("Points in the matches among the tied entrants, counted again among any still tied."),
        Measure.POINTS,
        among_tied=True,
    ),
    "head_to_head_difference": Criterion(
        gettext_noop("Head-to-head difference"),
        gettext_noop("Own scores minus the opponents' scores in the matches among the tied entrants."),
        Measure.DIFFERENCE,
        among_tied=True,
    ),
    "head_to_head_score": Criterion(
        gettext_noop("Head-to-head score"),
        gettext_noop("Own scores in the matches among the tied entrants."),
        Measure.SCORE,
        among_tied=True,
    ),
    "sonneborn_berger": Criterion(
        gettext_noop("Sonneborn-Berger"),
        gettext_noop(
            "The points of each opponent beaten and half those of each one drawn with, "
            "where a bye adds the entrant's own points."
        ),
        Measure.SONNEBORN_BERGER,
    ),
    "buchholz": Criterion(
        gettext_noop("Buchholz"),
        gettext_noop("The points of each opponent met, where a bye adds the entrant's own points."),
        Measure.BUCHHOLZ,
    ),
    "wins": Criterion(
        gettext_noop("Wins"),
        gettext_noop("The number of matches won, not counting byes."),
        Measure.WINS,
    ),
    "hp_difference": Criterion(
        gettext_noop("Score difference"),
        gettext_noop("Own score minus the opponent's, summed over every match."),
        Measure.DIFFERENCE,
    ),
    "total_score": Criterion(
        gettext_noop("Total score"),
        gettext_noop("Own scores, summed over every match."),
        Measure.SCORE,
    ),
}

ALIASES = {
    "head_to_head_points": "head_to_head",
    "head_to_head_goal_difference": "head_to_head_difference",
    "head_to_head_hp_difference": "head_to_head_difference",
    "head_to_head_score_difference": "head_to_head_difference",
    "head_to_head_goals_scored": "head_to_head_score",
    "goals_scored": "total_score",
}

DEFAULT_CRITERIA = ("points", "head_to_head", "sonneborn_berger", "hp_difference")


def criterion_named(name: object) -> Criterion:
    """The criterion with this name or alias. Raises `InputError` if there is none."""
    if isinstance(name, str) and (criterion := CRITERIA.get(ALIASES.get(name, name))):
        return criterion
    message = _("There is no criterion %(name)s. %(advice)s")
    message %= {"name": show(name), "advice": advice(name, CRITERIA)}
    raise InputError([Remark("unknown_criterion", message)])


def read_criteria(names: object) -> dict[str, Criterion]:
    """The listed criteria in order, under the caller's names. Raises `InputError` with every fault."""
    if isinstance(names, str) or not isinstance(names, Sequence) or not names:
        message = _("Give the criteria as a list of one or more of: %(names)s.")
        raise InputError([Remark("invalid_criteria", message % {"names": listed(CRITERIA)}, ("criteria",))])

    chosen: dict[Criterion, str] = {}
    problems: list[Remark] = []
    for index, name in enumerate(names):
        try:
            criterion = criterion_named(name)
        except InputError as error:
            problems.extend(error.under("criteria", index).problems)
            continue
        if criterion in chosen:
            message = _("Criterion %(number)d, '%(name)s', repeats '%(first)s'. List each criterion once.")
            message %= {"number": index + 1, "name": name, "first": chosen[criterion]}
            problems.append(Remark("repeated_criterion", message, ("criteria", index)))
        chosen.setdefault(criterion, name)
    if problems:
        raise InputError(problems)
    return {name: criterion for criterion, name in chosen.items()}
