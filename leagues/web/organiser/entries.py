"""Who plays: approving and rejecting entries, and acting for guests. No stored sheet is read here."""

from django import forms
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from leagues.errors import NotFound
from leagues.seasons.models import Entry
from leagues.seasons.selectors.entries import entries_of, get_entry
from leagues.seasons.services.entries import approve_entry, approve_pending, reject_entry, withdraw
from leagues.seasons.services.guests import SharedName
from leagues.seasons.services.submitting import enter, submit_sheet
from leagues.web.fields import ReasonForm, code, is_id
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.guests import GuestNameForm
from leagues.web.pages import paged
from leagues.web.public.query import named

_STATUSES = {
    **{status: Q(status=status, withdrawn_at=None, disqualified_in=None) for status in Entry.Status.values},
    "withdrawn": ~Q(withdrawn_at=None),
    "disqualified": ~Q(disqualified_in=None),
    "guest": Q(owner=None),
}


class SearchForm(Form):
    q = forms.CharField(label=gettext_lazy("Entry or player"), max_length=150, required=False)
    status = forms.ChoiceField(
        label=gettext_lazy("Show"),
        required=False,
        choices=[
            ("", gettext_lazy("All entries")),
            ("pending", gettext_lazy("Awaiting approval")),
            ("approved", gettext_lazy("Approved")),
            ("rejected", gettext_lazy("Rejected")),
            ("withdrawn", gettext_lazy("Withdrawn")),
            ("disqualified", gettext_lazy("Disqualified")),
            ("guest", gettext_lazy("Guests")),
        ],
    )


class GuestForm(GuestNameForm):
    sheet = forms.CharField(
        label=gettext_lazy("Sheet"),
        help_text=gettext_lazy("Paste it as text. Once sealed, it is not shown here again."),
        strip=False,
        widget=code(10),
    )


@console_page("GET")
def entries(console: Console) -> HttpResponse:
    form, found = SearchForm(console.request.GET), entries_of(console.league).order_by("pk")
    if form.is_valid():
        found = found.filter(_STATUSES.get(form.cleaned_data["status"], Q()))
        found = found.filter(named(form.cleaned_data["q"]))
    page = paged(console.request, found)
    waiting = [each.pk for each in page if each.status == Entry.Status.PENDING and not each.withdrawn_at]
    return console.show(
        "entries", form=form, page=page, can_change=console.has_stages_to_come, waiting=waiting
    )


def _list_url(console: Console) -> str:
    """With the search and the page that the organiser came from."""
    return f"{console.url('console-entries')}?{console.request.GET.urlencode()}".removesuffix("?")


@console_page("POST")
def approve(console: Console, entry_id: int) -> HttpResponse:
    entry = get_entry(console.league, entry_id)
    with console.showing_conflicts():
        approve_entry(entry=entry, actor=console.actor)
        return console.done(_("%(name)s is approved.") % {"name": entry.name}, _list_url(console))
    return redirect(_list_url(console))


@console_page("POST")
def approve_shown(console: Console) -> HttpResponse:
    """Only those that the organiser saw, and none that has come since."""
    ids = [int(pk) for pk in console.request.POST.getlist("entry") if is_id(pk)]
    with console.showing_conflicts():
        count = approve_pending(league=console.league, actor=console.actor, entry_ids=ids)
        message = ngettext("%(count)d entry is approved.", "%(count)d entries are approved.", count)
        told = message % {"count": count} if count else _("None of them awaits approval any more.")
        return console.done(told, _list_url(console))
    return redirect(_list_url(console))


@console_page("GET", "POST")
def reject(console: Console, entry_id: int) -> HttpResponse:
    entry, form = get_entry(console.league, entry_id), ReasonForm(console.posted)
    if form.is_valid():
        with form.showing_problems():
            reject_entry(entry=entry, actor=console.actor, **form.cleaned_data)
            return console.done(_("%(name)s is rejected.") % {"name": entry.name}, _list_url(console))
    return console.confirm(
        form,
        question=_("Reject %(name)s?") % {"name": entry.name},
        effect=_(
            "It stays out of every stage that has not locked, and any new entry by its owner waits for "
            "approval. Approving it takes this back."
        ),
        button=_("Reject"),
        back=_list_url(console),
    )


def _guest(console: Console, entry_id: int) -> Entry:
    entry = get_entry(console.league, entry_id)
    if not entry.is_guest:
        raise NotFound("no_such_guest", _("This league has no guest's entry with that id."))
    return entry


@console_page("GET", "POST")
def withdraw_guest(console: Console, entry_id: int) -> HttpResponse:
    entry, form = _guest(console, entry_id), Form(console.posted)
    if form.is_valid():
        with form.showing_problems():
            withdraw(entry=entry, actor=console.actor)
            return console.done(_("%(name)s is withdrawn.") % {"name": entry.name}, _list_url(console))
    return console.confirm(
        form,
        question=_("Withdraw %(name)s?") % {"name": entry.name},
        effect=_("It stays out of every stage that has not locked. A new sheet brings it back."),
        button=_("Withdraw"),
        back=_list_url(console),
    )


def _take_sheet(console: Console, entry_id: int | None, *, dry_run: bool) -> HttpResponse:
    entry, form = None if entry_id is None else _guest(console, entry_id), GuestForm(console.posted)
    if entry:
        del form.fields["guest"]
    reply = None
    if form.is_valid():
        with form.showing_problems():
            if entry:
                reply = submit_sheet(
                    entry=entry, actor=console.actor, dry_run=dry_run, sheet=form.cleaned_data["sheet"]
                )
            else:
                try:
                    reply = enter(
                        league=console.league, actor=console.actor, dry_run=dry_run, **form.arguments()
                    )
                except SharedName as shared:
                    form.ask(shared)
    return console.show_uncached("guest", entry=entry, form=form, reply=reply)


@console_page("GET", "POST", post="guest_submission")
def seal_guest(console: Console, entry_id: int | None = None) -> HttpResponse:
    return _take_sheet(console, entry_id, dry_run=False)


@console_page("GET", "POST", post="practice")
def check_guest(console: Console, entry_id: int | None = None) -> HttpResponse:
    return _take_sheet(console, entry_id, dry_run=True)
