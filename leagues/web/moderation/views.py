from collections.abc import Callable
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.moderation import selectors, services
from leagues.moderation.masking import texts_of
from leagues.moderation.models import Action, Report
from leagues.players.actors import Actor
from leagues.players.selectors import get_player
from leagues.seasons.selectors.leagues import get_league
from leagues.web.fields import lines
from leagues.web.forms import Form
from leagues.web.moderation import acts
from leagues.web.pages import page, paged, posted
from leagues.web.public.query import asked_in

_FOUND = 20


class ReportForm(Form):
    reason = forms.CharField(label=gettext_lazy("What is wrong?"), max_length=2000, widget=lines(4))


@page("GET", "POST", post="report")
def report(request: HttpRequest) -> HttpResponse:
    actor, asked = Actor.of(request), asked_in(request)
    subject = selectors.subject_of_report(actor, asked["league"], asked["entry"], asked["player"])
    form = ReportForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            services.report(actor=actor, **subject, **form.cleaned_data)
            messages.success(request, _("Thank you. The site's admins have your report."))
            return redirect(subject.get("league") or "home")
    return _show(request, "report", form=form, **subject)


def _show(request: HttpRequest, name: str, /, **context: object) -> HttpResponse:
    return render(request, f"web/moderation/{name}.html", context)


def _admin(request: HttpRequest) -> Actor:
    actor = Actor.of(request)
    actor.require_admin()
    return actor


def _acting(
    request: HttpRequest, form: acts.ActForm, show: Callable[[], HttpResponse], back: str = ""
) -> HttpResponse:
    if form.is_valid():
        with form.showing_problems():
            form.act(Actor.of(request))
            messages.success(request, _("That is done. The log can undo it."))
            return redirect(back or request.path)
    return show()


def _in_context(report: Report, form: acts.ActForm | None = None) -> tuple[Report, list[str], acts.ActForm]:
    """With the entry's names and revealed labels, as people read them."""
    texts: list[str] = []
    if entry := report.entry:
        masks = entry.league.masks
        texts = [*dict.fromkeys(masks.label(entry.pk, text) for _pk, text in texts_of(entry.league, entry))]
    return report, texts, form or acts.ActForm(acts.on_report(report), auto_id=f"report-{report.pk}-%s")


@page("GET")
def queue(request: HttpRequest) -> HttpResponse:
    actor, text = _admin(request), asked_in(request)["q"]
    reports = paged(request, selectors.open_reports(actor), 10)
    return _show(
        request,
        "queue",
        page=reports,
        reports=[_in_context(each) for each in reports],
        asked={"q": text},
        leagues=selectors.leagues_to_look_at(actor, text)[:_FOUND],
        players=selectors.players_named(actor, text)[:_FOUND] if text else (),
    )


@page("GET", "POST")
def answer(request: HttpRequest, report_id: int) -> HttpResponse:
    report = selectors.get_report(_admin(request), report_id)
    form = acts.ActForm(acts.on_report(report), posted(request))
    back = reverse("moderation")
    return _acting(request, form, lambda: _show(request, "queue", reports=[_in_context(report, form)]), back)


def _subject(
    request: HttpRequest, offered: acts.Acts, log: QuerySet[Action], **context: object
) -> HttpResponse:
    form = acts.ActForm(offered, posted(request))
    return _acting(
        request, form, lambda: _show(request, "subject", form=form, page=paged(request, log), **context)
    )


@page("GET", "POST")
def league(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    log = selectors.actions_for(_admin(request)).filter(league=league)
    return _subject(request, acts.on_league(league), log, league=league)


@page("GET", "POST")
def player(request: HttpRequest, username: str) -> HttpResponse:
    actor, player = _admin(request), get_player(username)
    log = selectors.actions_for(actor).filter(player=player)
    alone = selectors.leagues_left_without(player)[:_FOUND]
    return _subject(request, acts.on_player(player), log, player=player, alone=alone)


@page("GET", "POST")
def log(request: HttpRequest) -> HttpResponse:
    """Its form invites someone to sign up. The link is in this reply alone."""
    actor, form, link = _admin(request), acts.ToldReasonForm(posted(request)), ""
    if form.is_valid():
        _action, code = services.invite(actor=actor, **form.cleaned_data)
        link = request.build_absolute_uri(f"{reverse('account_signup')}?{urlencode({'invitation': code})}")
        form = acts.ToldReasonForm()
    return _show(request, "log", form=form, link=link, page=paged(request, selectors.actions_for(actor)))


@page("GET", "POST")
def undo(request: HttpRequest, action_id: int) -> HttpResponse:
    actor, form = _admin(request), acts.ToldReasonForm(posted(request))
    action = selectors.get_action(actor, action_id)
    if form.is_valid():
        with form.showing_problems():
            services.undo(action=action, actor=actor, **form.cleaned_data)
            messages.success(request, _("That is undone."))
            return redirect("moderation-log")
    return _show(request, "undo", form=form, page=[action])
