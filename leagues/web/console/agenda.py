"""What an organiser should do next, most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Entry, League, Stage
from leagues.web.console.desk import Desk


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    links: list[tuple[str, str]] = field(default_factory=list)
    """Each one's label and URL."""


def agenda(desk: Desk, stage: Stage | None) -> Iterator[Step]:
    """`stage` is the first that is neither finished nor cancelled."""
    if stage is None:
        title = _("The league was cancelled") if desk.league.cancelled_at else _("The season is over")
        text = _("A copy has the same settings, stages, staff and invitations, with no entries or dates.")
        yield Step(title, text, [(_("Start a new season"), desk.url("copy-league"))])
        return
    if stage.state == Stage.State.PLAYING:
        yield _playing(desk, stage)
    to_come = any(each.state in (Stage.State.OPEN, Stage.State.WAITING) for each in desk.league.stages.all())
    if to_come and (count := desk.league.entries.taking_room().filter(status=Entry.Status.PENDING).count()):
        title = ngettext("%(count)d entry awaits approval", "%(count)d entries await approval", count)
        link = (_("Review entries"), desk.url("console-entries") + "?status=pending")
        yield Step(title % {"count": count}, _("An entry plays only once you approve it."), [link])
    if stage.state == Stage.State.OPEN:
        yield _open(desk, stage)
    elif stage.state == Stage.State.WAITING:
        title = _("'%(stage)s' has not opened yet.") % {"stage": stage.title}
        link = (_("Change the opening time"), desk.url("edit-stage", stage.number))
        yield Step(title, _("It opens by itself when its time comes."), [link])


def _playing(desk: Desk, stage: Stage) -> Step:
    work = desk.url("stage-work", stage.number)
    if progress_of(stage).failed:
        text = _("Nobody loses by it. The stage finishes once they have been tried again.")
        return Step(_("Some matches could not be played"), text, [(_("See the failed work"), work)])
    title = _("%(stage)s is being played") % {"stage": stage.title}
    return Step(title, _("There is nothing to do until it finishes."), [(_("See the progress"), work)])


def _open(desk: Desk, stage: Stage) -> Step:
    lock = (_("Check readiness and lock"), desk.url("readiness", stage.number))
    label = _("Move the deadline") if stage.deadline else _("Set a deadline")
    deadline = (label, desk.url("edit-stage", stage.number) + "#id_deadline")
    if stage.hold:
        title = _("%(stage)s is waiting for you") % {"stage": stage.title}
        return Step(title, _("Its deadline has passed, and it has not locked."), [deadline, lock])
    count, least = desk.league.entries.active().count(), stage.plan.smallest_field
    if count < least:
        links = [(_("Add a guest"), desk.url("add-guest")), deadline]
        if desk.league.visibility == League.Visibility.PRIVATE:
            links.insert(0, (_("Invite players"), desk.url("invitations")))
        if not desk.league.entry_open:
            links.insert(0, (_("Take new entries"), desk.url("league-settings") + "#id_entry_open"))
        text = _("This stage needs at least %(least)d entries, and has %(count)d.")
        return Step(_("Gather players"), text % {"least": least, "count": count}, links)
    if stage.deadline:
        text = _("It locks by itself at the deadline. You can lock it sooner.")
    else:
        text = _("It has no deadline, so it plays only when you lock it.")
    return Step(_("%(stage)s is taking sheets") % {"stage": stage.title}, text, [lock, deadline])
