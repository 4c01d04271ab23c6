"""A league's stages taken together: whether each can follow the last, and how large each will be."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.i18n import gettext as _
from engine.remarks import InputError, Remark
from engine.stages.plan import Plan


def check_sequence(plans: Sequence[Plan]) -> None:
    """Raises `InputError` with every problem, each at `("stages", index, key)`."""
    problems = []
    before, most_before = None, None
    for index, plan in enumerate(plans):
        most = plan.take
        if before and plan.take_per_group:
            most = plan.take_per_group * before.groups
        figures = {
            "stage": index + 1,
            "most": most,
            "before": most_before,
            "least": plan.smallest_field,
            "largest": plan.largest_field,
        }
        key = "take_per_group" if plan.take_per_group else "take"
        for code, message in _faults(plan, most, before, most_before):
            problems.append(Remark(code, message % figures, ("stages", index, key)))
        before, most_before = plan, most if before else None
    if problems:
        raise InputError(problems)


def _faults(
    plan: Plan, most: int | None, before: Plan | None, most_before: int | None
) -> Iterator[tuple[str, str]]:
    if plan.cuts and before is None:
        yield "take_on_first_stage", _("The first stage has no stage before it to take entrants from.")
    elif plan.take_per_group and before and before.format.is_knockout:
        yield "no_groups_before", _("Stage %(stage)d follows a knockout, which has no groups. Use 'take'.")
    elif most is None:
        return
    elif most < plan.smallest_field:
        yield "take_too_few", _("Stage %(stage)d needs at least %(least)d entrants, and takes only %(most)d.")
    elif most > plan.largest_field:
        yield "take_too_many", _("Stage %(stage)d holds at most %(largest)d entrants, and takes %(most)d.")
    elif most_before is not None and most > most_before:
        message = _("Stage %(stage)d takes %(most)d entrants, and the stage before has at most %(before)d.")
        yield "take_more_than_before", message


def field_sizes(plans: Sequence[Plan], entries: int, known: Mapping[int, int]) -> list[int]:
    """Each stage's field if all `entries` active entries play on.

    `known` has the real sizes of the locked stages, by their numbers from 1. A stage that takes everyone
    gets latecomers too, but not those whom an earlier stage cut.
    """
    sizes: list[int] = []
    cut = 0
    for index, plan in enumerate(plans):
        before = sizes[-1] if sizes else entries
        if index + 1 in known:
            size = known[index + 1]
        elif index and plan.take_per_group:
            members = np.bincount(plans[index - 1].groups_of(before))
            size = min(int(np.minimum(members, plan.take_per_group).sum()), entries)
        elif plan.take:
            size = min(plan.take, before, entries)
        else:
            size = max(entries - cut, min(before, entries))
        if plan.cuts:
            cut += max(0, before - size)
        sizes.append(size)
    return sizes
