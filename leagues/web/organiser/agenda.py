"""What an organiser should do next, most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.text.remarks import Remark
from leagues.matches.models import Batch
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Entry, Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.settings import Visibility
from leagues.web.organiser.base import Console
from leagues.webhooks.selectors import turned_off

_PATIENCE = timedelta(seconds=20)


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    links: list[tuple[str, str]] = field(default_factory=list)
    """Each one's label and URL."""


def agenda(console: Console, stage: Stage | None) -> Iterator[Step]:
    """`stage` is the first that is neither finished nor cancelled."""
    yield from _for_the_season(console, stage) if stage else [_over(console)]
    for webhook in turned_off([console.league]):
        title = _("Webhook %(number)s was turned off.") % {"number": webhook.pk}
        link = (_("Go to the webhook"), console.url("webhook", webhook.pk))
        yield Step(title, webhook.get_turned_off_for_display(), [link])


def _for_the_season(console: Console, stage: Stage) -> Iterator[Step]:
    if stage.state == Stage.State.PLAYING:
        yield _playing(console, stage)
    if count := awaiting_approval(console):
        title = ngettext("%(count)d entry awaits approval", "%(count)d entries await approval", count)
        link = (_("Review entries"), console.url("console-entries") + "?status=pending")
        yield Step(title % {"count": count}, _("An entry plays only once you approve it."), [link])
    if stage.state == Stage.State.OPEN:
        yield _open(console, stage)
    elif stage.state == Stage.State.WAITING:
        title = _("'%(stage)s' has not opened yet.") % {"stage": stage.title}
        link = (_("Change the opening time"), console.url("edit-stage", stage.number))
        yield Step(title, _("It opens by itself when its time comes."), [link])


def remedy(console: Console, notice: Remark) -> tuple[str, str] | None:
    """The label and URL of the page that deals with a notice."""
    match notice.code, notice.location:
        case "tie_at_the_cut", ("stages", int(index)):
            stage = get_stage(console.league, index + 1)
            if stage.before and not stage.is_locked:
                return _("Break a tie"), console.url("new-ruling", stage.before.number) + "?kind=break_tie"
        case "deadlines_out_of_order", ("stages", int(index), "deadline"):
            stage = get_stage(console.league, index + 1)
            return _("Move the deadline"), console.url("edit-stage", stage.number) + "#id_deadline"
    return None


def awaiting_approval(console: Console) -> int:
    waiting = console.league.entries.taking_room().filter(status=Entry.Status.PENDING)
    return waiting.count() if console.has_stages_to_come else 0


def unattended(stage: Stage) -> str:
    """What to say of a stage that is playing while no worker plays anything, in any league; else empty."""
    lately = timezone.now() - _PATIENCE
    if stage.state != Stage.State.PLAYING or stage.matchdays.filter(locked_at__gt=lately).exists():
        return ""
    # A batch keeps the end of its last lease, which tells when a worker took it.
    taken = Batch.objects.filter(stage__state=Stage.State.PLAYING, due_at__gt=lately)
    if taken.exclude(state=Batch.State.WAITING).exists() or progress_of(stage).failed:
        return ""
    return _(
        "No worker is playing its matches. Nothing is lost, and play goes on once one starts. "
        "If this lasts, tell the site's operator."
    )


def _over(console: Console) -> Step:
    again = (_("Start a new season"), console.url("copy-league"))
    if console.league.cancelled_at:
        text = _(
            "A copy has the same settings, stages, staff, invitations and bars, with no entries or dates."
        )
        return Step(_("The league was cancelled"), text, [again])
    text = _("Keep its bundle, with which anyone can prove the results without this site.")
    links = [(_("See the results"), console.url("league")), (_("Bundle"), console.url("audit-bundle")), again]
    links.append((_("Add a stage"), console.url("add-stage")))
    return Step(_("The season is over"), text, links)


def _playing(console: Console, stage: Stage) -> Step:
    progress = console.url("stage-progress", stage.number)
    if progress_of(stage).failed:
        text = _("Nobody loses by it. The stage finishes once they have been tried again.")
        return Step(_("Some matches could not be played"), text, [(_("See the failed work"), progress)])
    title = _("%(stage)s is being played") % {"stage": stage.title_today}
    text = unattended(stage) or _("There is nothing to do until it finishes.")
    return Step(title, text, [(_("See the progress"), progress)])


def _open(console: Console, stage: Stage) -> Step:
    lock = (_("Check readiness and lock"), console.url("readiness", stage.number))
    label = _("Move the deadline") if stage.deadline else _("Set a deadline")
    deadline = (label, console.url("edit-stage", stage.number) + "#id_deadline")
    if stage.deadline and stage.has_matchdays:
        deadline = (_("Postpone"), console.url("postpone", stage.number))
    if stage.hold:
        title = _("%(stage)s is waiting for you") % {"stage": stage.title_today}
        return Step(title, _("Its deadline has passed, and it has not locked."), [deadline, lock])
    count, least = console.league.entries.active().count(), stage.plan.smallest_field
    if not stage.is_locked and count + awaiting_approval(console) < least:
        links = [
            (_("Add a guest"), console.url("add-guest")),
            (_("Import a roster"), console.url("import-roster")),
            deadline,
        ]
        if console.league.visibility == Visibility.PRIVATE:
            links.insert(0, (_("Invite players"), console.url("invitations")))
        if not console.league.entry_open:
            links.insert(0, (_("Take new entries"), console.url("league-settings") + "#id_entry_open"))
        text = _("This stage needs at least %(least)d entries, and has %(count)d.")
        return Step(_("Gather players"), text % {"least": least, "count": count}, links)
    if stage.hill_before and console.league.lock_on_challenge:
        text = _("It locks by itself as soon as a challenger enters.")
    elif stage.hill_before and stage.deadline:
        text = _("It locks by itself at the first deadline by which anything has changed.")
    elif stage.deadline:
        text = _("It locks by itself at the deadline. You can lock it sooner.")
    else:
        text = _("It has no deadline, so it plays only when you lock it.")
    links = [lock, deadline]
    if played := stage.number if stage.last_played else stage.number - 1:
        links.append((_("See the latest results"), console.url("stage", played)))
    return Step(_("%(stage)s is taking sheets") % {"stage": stage.title_today}, text, links)
