"""Importing a roster. Its sheets are sealed, so nothing is kept between the preview and the import:
the browser sends the file again.
"""

from collections.abc import Sequence

from django import forms
from django.http import HttpResponse, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.text.remarks import InputError, Remark
from leagues.errors import Conflict
from leagues.names import name_key
from leagues.rosters.cells import MOST_BYTES, MOST_ROWS
from leagues.rosters.namesakes import EVERY_OTHER, Answers
from leagues.rosters.outcomes import Report
from leagues.rosters.services import import_roster
from leagues.seasons.services.guests import Question
from leagues.web.forms import Form
from leagues.web.organiser.base import Console, console_page
from leagues.web.organiser.guests import same_player_field
from leagues.web.pages import dry_until_confirmed

_MOST_PLAIN_ROWS = 100
_MOST_QUESTIONS = 50
_ANSWER = "same_player:"


class RosterForm(Form):
    file = forms.FileField(
        label=gettext_lazy("Roster (CSV, TSV or XLSX)"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx", "data-most-bytes": MOST_BYTES}),
    )


class AnswersForm(Form):
    """A field for each shared name: those that were answered, and then those that the import asks about."""

    def __init__(self, data: QueryDict | None) -> None:
        super().__init__(data)
        for name in self.data:
            if name.startswith(_ANSWER):
                self._add(name.removeprefix(_ANSWER))

    def _add(self, player: str, question: str = "") -> None:
        if player == EVERY_OTHER and not question:
            question = _("Every other name that is shared")
        question = question or _("Those called '%(player)s'") % {"player": player}
        self.fields[f"{_ANSWER}{player}"] = same_player_field(question)

    def answers(self) -> Answers:
        self.full_clean()
        given = self.cleaned_data.items() if self.is_bound else ()
        return {name_key(name.removeprefix(_ANSWER)): same for name, same in given if same is not None}

    def ask(self, problems: Sequence[Remark]) -> list[Remark]:
        """Add a field for each question, and return the other problems."""
        questions = [problem for problem in problems if isinstance(problem, Question)]
        for question in questions[:_MOST_QUESTIONS]:
            self._add(question.player, question.asked)
        if len(questions) > 1:
            self._add(EVERY_OTHER)
        return [problem for problem in problems if not isinstance(problem, Question)]


@dry_until_confirmed
@console_page("GET", "POST", post="export")
def roster(console: Console) -> HttpResponse:
    form = RosterForm(console.posted, console.request.FILES if console.posted is not None else None)
    namesakes = AnswersForm(console.posted)
    report: Report | None = None
    problems: tuple[Remark, ...] = ()
    if form.is_valid():
        previewed = console.request.POST.get("confirm")
        try:
            report = import_roster(
                league=console.league,
                actor=console.actor,
                file=form.cleaned_data["file"].read(MOST_BYTES + 1),
                answers=namesakes.answers(),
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
        problems=namesakes.ask(problems),
        namesakes=namesakes,
        shown=shown,
        more=len(outcomes) - len(shown),
        most_rows=MOST_ROWS,
        most_mebibytes=MOST_BYTES // 2**20,
        file_is_kept="HX-Request" in console.request.headers,
    )
