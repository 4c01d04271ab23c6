"""Importing a roster. Its sheets are sealed, so nothing is kept between the preview and the import:
the browser sends the file again.
"""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy

from engine.remarks import InputError, Remark
from leagues.errors import Conflict
from leagues.rosters.cells import MOST_BYTES, MOST_ROWS
from leagues.rosters.outcomes import Report
from leagues.rosters.services import import_roster
from leagues.web.console.base import Console, console_page
from leagues.web.forms import Form
from leagues.web.pages import dry_until_confirmed

_MOST_PLAIN_ROWS = 100


class RosterForm(Form):
    file = forms.FileField(
        label=gettext_lazy("Roster (CSV, TSV or XLSX)"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx", "data-most-bytes": MOST_BYTES}),
    )


@dry_until_confirmed
@console_page("GET", "POST", post="export")
def roster(console: Console) -> HttpResponse:
    form = RosterForm(console.posted, console.request.FILES if console.posted is not None else None)
    report: Report | None = None
    problems: tuple[Remark, ...] = ()
    if form.is_valid():
        previewed = console.request.POST.get("confirm")
        try:
            report = import_roster(
                league=console.league,
                actor=console.actor,
                file=form.cleaned_data["file"].read(MOST_BYTES + 1),
                dry_run=previewed is None,
                previewed=previewed,
            )
        except (InputError, Conflict) as error:
            problems = error.problems
    outcomes = report.outcomes if report else []
    shown = [each for index, each in enumerate(outcomes) if each.note or index < _MOST_PLAIN_ROWS]
    return console.show_uncached(
        "roster",
        form=form,
        report=report,
        problems=problems,
        shown=shown,
        more=len(outcomes) - len(shown),
        most_rows=MOST_ROWS,
        most_mebibytes=MOST_BYTES // 2**20,
        file_is_kept="HX-Request" in console.request.headers,
    )
