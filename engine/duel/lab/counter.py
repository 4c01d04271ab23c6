"""The Counter: the builds whose worst margin against some opponents is widest."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.duel.kernel.layout import Array
from engine.duel.lab.genes import Space, labelled
from engine.duel.lab.search import Search
from engine.duel.legality import check_build
from engine.duel.rules import Rules
from engine.duel.sheet import Sheet
from engine.duel.skills import LEVELS
from engine.fields import Problems
from engine.i18n import gettext as _
from engine.lab import COUNTER_MATCHES, MAX_BUILDS, MAX_MATCHES, MAX_OPPONENTS, Build, Holding, Progress
from engine.remarks import IllegalError

_HEAT = 0.4  # The first temperature, in points of HP.
_TOO_ALIKE = 0.75  # Builds that share this much of their skills are one idea.


@dataclass(frozen=True)
class _WidestMargin:
    """The worst margin counts, and the mean breaks ties."""

    unit: float

    def worth(self, margins: Array) -> Array:
        mean = margins.mean(axis=1)
        worth: Array = margins.min(axis=1) + 0.49 * mean / (abs(mean) + 10 * self.unit)
        return worth

    def guide(self, margins: Array) -> Array:
        guide: Array = (0.7 * margins.min(axis=1) + 0.3 * margins.mean(axis=1)) / (_HEAT * self.unit)
        return guide


def counter(
    opponents: Sequence[Sheet],
    rules: Rules,
    *,
    seed: int = 0,
    matches: int = COUNTER_MATCHES,
    count: int = 5,
    max_level: int = 1,
    holding: Holding[Sheet] | None = None,
    progress: Progress | None = None,
) -> list[Build[Sheet]]:
    """Best first. Any two differ in both skills and scores, so there may be fewer than `count`."""
    problems = Problems()
    problems.number(len(opponents), (1, MAX_OPPONENTS), _("The number of opponents"), ("opponents",))
    problems.number(matches, (max(1, len(opponents)), MAX_MATCHES), "matches", ("matches",))
    problems.number(count, (1, MAX_BUILDS), "count", ("count",))
    problems.number(max_level, (LEVELS[0], LEVELS[-1]), "max_level", ("max_level",))
    if holding:
        held = holding.sheet
        check_build(held.hp, held.speed, [skill.kind for skill in held.skills], rules, problems)
    if problems.found:
        raise IllegalError(problems.found)

    space = Space(rules, max_level, holding)
    search = Search(space, opponents, _WidestMargin(rules.hp_per_point), matches, progress)
    found = search.run(
        seed=seed, count=count, starts=[space.present()], too_alike=1 if holding else _TOO_ALIKE
    )
    return [
        Build(
            sheet if holding else labelled(sheet, f"Counter {number}"),
            tuple((mine, theirs) for mine, theirs in scores.tolist()),
            int((scores[:, 0] - scores[:, 1]).min()),
        )
        for number, (sheet, scores, _worth) in enumerate(found, 1)
    ]
