"""What each list can be filtered by. Only what the list shows: a filter on a sealed value would leak it."""

# django-filter ships no types.
# mypy: allow-subclassing-any

from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.utils import extend_schema_field

from api.serializers.base import LARGEST_ID
from engine.games import GAMES
from engine.text.i18n import listed
from leagues.audit import selectors as trail
from leagues.audit.models import Record
from leagues.errors import invalid
from leagues.matches.models import Match, Ruling
from leagues.matches.selectors import searching
from leagues.moderation.models import Action
from leagues.notifications.models import Event
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage, Standing
from leagues.seasons.selectors.directory import open_to
from leagues.seasons.settings import Visibility
from leagues.web.audit.action_sentences import ACTIONS

_FLAGS = {"true": True, "1": True, "false": False, "0": False}


@extend_schema_field({"type": "integer", "minimum": 1, "maximum": LARGEST_ID})
class Whole(filters.Filter):
    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=1, max_value=LARGEST_ID, **kwargs)


class _FlagField(forms.Field):
    def to_python(self, value: Any) -> bool | None:
        if value and value.lower() not in _FLAGS:
            raise forms.ValidationError(_("This is true or false."), "invalid")
        return _FLAGS[value.lower()] if value else None


@extend_schema_field({"type": "boolean"})
class Flag(filters.Filter):
    """Refuses a misspelt value, which django-filter's own would ignore."""

    field_class = _FlagField


class _WordField(forms.ChoiceField):
    def validate(self, value: Any) -> None:
        if value and not self.valid_value(value):
            words = listed(str(word) for word, _label in self.choices)  # type: ignore[misc, union-attr]
            message = _("'%(word)s' is not one of: %(choices)s.")
            raise forms.ValidationError(message, "invalid_choice", {"word": value[:60], "choices": words})


class Word(filters.ChoiceFilter):
    """Names the choices when given another."""

    field_class = _WordField

    def __init__(self, words: Any, **kwargs: Any) -> None:
        filters.Filter.__init__(self, choices=[(str(word), str(word)) for word in words], **kwargs)
        self.null_value = None


class LeagueFilter(filters.FilterSet):
    name = filters.CharFilter(lookup_expr="icontains", max_length=120, help_text="Any part of it.")
    game = Word(GAMES)
    visibility = Word(Visibility.values)
    entry_open = Flag()
    archived = Flag(help_text="Archived leagues are listed only if this is true.")
    cancelled = Flag("cancelled_at", "isnull", exclude=True)
    state = Word(Stage.State.values, method="with_stage", help_text="One of its stages is in this state.")
    featured = Flag()
    open_to_me = Flag(method="that_are_open", help_text="You could enter it now.")

    class Meta:
        model = League
        fields: list[str] = []

    def with_stage(self, leagues: QuerySet[League], _key: str, state: str) -> QuerySet[League]:
        return leagues.filter(Exists(Stage.objects.filter(league=OuterRef("pk"), state=state)))

    def that_are_open(self, leagues: QuerySet[League], _key: str, is_so: bool) -> QuerySet[League]:
        open_ones = open_to(Actor.of(self.request), leagues)
        return open_ones if is_so else leagues.exclude(pk__in=open_ones.values("pk"))


class EventFilter(filters.FilterSet):
    after = Whole("pk", "gt", help_text="An event's id.")
    read = Flag("is_read")

    class Meta:
        model = Event
        fields: list[str] = []


class ActionFilter(filters.FilterSet):
    kind = Word(Action.Kind.values)
    league = filters.CharFilter("league__slug", max_length=60)
    player = filters.CharFilter("player__username", max_length=150)
    undone = Flag("undone_at", "isnull", exclude=True)

    class Meta:
        model = Action
        fields: list[str] = []


class EntryFilter(filters.FilterSet):
    name = filters.CharFilter(lookup_expr="icontains", max_length=120, help_text="Any part of it.")
    player = filters.CharFilter(method="of_player", max_length=150, help_text="A username or a guest's name.")
    status = Word(Entry.Status.values)
    withdrawn = Flag("withdrawn_at", "isnull", exclude=True)
    disqualified = Flag("disqualified_in", "isnull", exclude=True)
    guest = Flag("owner", "isnull")

    class Meta:
        model = Entry
        fields: list[str] = []

    def of_player(self, entries: QuerySet[Entry], _key: str, name: str) -> QuerySet[Entry]:
        return entries.filter(Q(owner__username__iexact=name) | Q(owner=None, guest__iexact=name))


class RecordFilter(filters.FilterSet):
    action = Word(
        sorted({*ACTIONS, *(action.partition(".")[0] for action in ACTIONS)}),
        method="of_action",
        help_text="Such as 'stage.locked', or 'stage' for all of those.",
    )
    entry = Whole(method="about_entry", help_text="An entry's id.")
    stage = Whole("details__stage", help_text="A stage's number.")
    actor = filters.UUIDFilter(help_text="An account's opaque id.")
    from_number = Whole("number", "gte", help_text="This record and those after it.")

    class Meta:
        model = Record
        fields: list[str] = []

    def of_action(self, records: QuerySet[Record], _key: str, action: str) -> QuerySet[Record]:
        return trail.with_action(records, action)

    def about_entry(self, records: QuerySet[Record], _key: str, entry: int) -> QuerySet[Record]:
        return trail.about_entry(records, entry)


class StandingFilter(filters.FilterSet):
    group = Whole("place__group")
    entry = Whole("place__entry_id", help_text="An entry's id.")
    disqualified = Flag("place__disqualified")

    class Meta:
        model = Standing
        fields: list[str] = []


class MatchFilter(filters.FilterSet):
    """Narrows down what the view has found in its `stages`, by its `query`."""

    matchday = Whole(method="in_matchday")
    round = Whole(method="in_round")
    group = Whole()
    outcome = Word(
        searching.OUTCOMES,
        method="with_outcome",
        help_text="After any verdict: the seat that won, or 'draw'; with 'entry', also 'win' or 'loss'.",
    )
    ruling = Word(
        searching.RULINGS,
        method="with_ruling",
        help_text="Whether an organiser's ruling decided it ('any', 'none'), or the reason of its verdict.",
    )

    class Meta:
        model = Match
        fields: list[str] = []

    @property
    def view(self) -> Any:
        return self.request.parser_context["view"]

    def in_matchday(self, matches: QuerySet[Match], _key: str, number: int) -> QuerySet[Match]:
        return searching.in_matchday(matches, self.view.stages, number)

    def in_round(self, matches: QuerySet[Match], _key: str, number: int) -> QuerySet[Match]:
        matches = matches.filter(round=number)
        return (
            matches
            if self.view.query["superseded"]
            else searching.in_round(matches, self.view.stages, number)
        )

    def with_outcome(self, matches: QuerySet[Match], _key: str, outcome: str) -> QuerySet[Match]:
        entry_id = self.view.query.get("entry")
        if outcome in searching.OUTCOMES_OF_AN_ENTRY and not entry_id:
            message = _("'%(outcome)s' needs an 'entry' to go with it.") % {"outcome": outcome}
            raise invalid("needs_entry", message, "outcome")
        return searching.with_outcome(matches, outcome, entry_id)

    def with_ruling(self, matches: QuerySet[Match], _key: str, ruling: str) -> QuerySet[Match]:
        return searching.with_ruling(matches, self.view.stages, ruling)


class RulingFilter(filters.FilterSet):
    kind = Word(Ruling.Kind.values)
    made_by = filters.CharFilter("made_by__username", "iexact", max_length=150, help_text="A username.")

    class Meta:
        model = Ruling
        fields: list[str] = []
