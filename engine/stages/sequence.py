"""A league's stages taken together: whether each can follow the last, and how large each will be."""

from collections.abc import Iterator, Mapping, Sequence

from engine.stages.plan import LARGEST_GROUP, Plan
from engine.text.i18n import gettext as _
from engine.text.remarks import InputError, Remark


def check_sequence(plans: Sequence[Plan], largest_group: int = LARGEST_GROUP) -> None:
    """Raises `InputError` with every problem, each at `("stages", index, key)`."""
    problems = []
    before: Plan | None = None
    most_before = None
    for index, plan in enumerate(plans):
        if before and before.repeat and not plan.repeat:
            problems.append(not_last(index - 1))
        if plan.repeat:  # It takes from one like itself.
            before, most_before = plan, None
        from_groups = plan.take_per_group * before.groups if before and plan.take_per_group else None
        most = plan.take or from_groups
        largest = plan.holds(largest_group)
        figures = {
            "stage": index + 1,
            "most": most,
            "from_groups": from_groups,
            "before": most_before,
            "least": plan.smallest_field,
            "largest": largest,
        }
        key = "take" if plan.take else "take_per_group"
        for code, message in _faults(plan, most, before, most_before, largest):
            problems.append(Remark(code, message % figures, ("stages", index, key)))
        before, most_before = plan, most if before else None
    if problems:
        raise InputError(problems)


def not_last(index: int) -> Remark:
    message = _("Only a league's last stage can repeat, since it is followed by others like it for ever.")
    return Remark("repeat_not_last", message, ("stages", index, "repeat"))


def _faults(
    plan: Plan, most: int | None, before: Plan | None, most_before: int | None, largest: int
) -> Iterator[tuple[str, str]]:
    if plan.cuts and before is None:
        yield "take_on_first_stage", _("The first stage has no stage before it to take entrants from.")
    elif plan.take_per_group and before and before.format.is_knockout:
        message = _("Stage %(stage)d follows a knockout, which has no groups. Take the best overall.")
        yield "no_groups_before", message
    elif most is None:
        return
    elif before and plan.take_per_group and most < plan.take_per_group * before.groups:
        message = _("Stage %(stage)d takes %(from_groups)d from the groups, and only %(most)d in all.")
        yield "take_fewer_than_groups_send", message
    elif most + plan.repeat < plan.smallest_field:  # On a hill, one challenger must be enough.
        yield "take_too_few", _("Stage %(stage)d needs at least %(least)d entrants, and takes only %(most)d.")
    elif most > largest - plan.repeat:  # A hill leaves room for a challenger.
        yield "take_too_many", _("Stage %(stage)d holds at most %(largest)d entrants, and takes %(most)d.")
    elif most_before is not None and most > most_before:
        message = _("Stage %(stage)d takes %(most)d entrants, and the stage before has at most %(before)d.")
        yield "take_more_than_before", message


def field_sizes(plans: Sequence[Plan], entries: int, known: Mapping[int, int]) -> list[int]:
    """The largest field that each stage can have with `entries` entries.

    `known` has the real sizes of the locked stages, by their numbers from 1. Any entry may send a sheet to a
    stage that has no `take`, even one that an earlier stage cut.
    """
    sizes: list[int] = []
    for index, plan in enumerate(plans):
        if index + 1 in known:
            size = known[index + 1]
        elif index and plan.cuts and plan.take:
            size = min(plan.take, sizes[-1], entries)
        elif index and plan.cuts and plan.take_per_group:
            groups = plans[index - 1].group_sizes(sizes[-1])
            size = min(sum(min(members, plan.take_per_group) for members in groups), entries)
        else:
            size = entries
        sizes.append(size)
    return sizes
