"""A form for each kind of ruling. Each starts from whatever the link to it names."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from engine.games import get_game
from engine.season.rulings import Scope
from engine.stages.placing import by_group
from engine.values import Json
from leagues.errors import NotFound
from leagues.matches.models import Match, Ruling
from leagues.matches.selectors.searching import matches_in
from leagues.seasons.models import Stage
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.tables import finish_of
from leagues.web.fields import NamesField, described, is_id, reason_field
from leagues.web.forms import Form
from leagues.web.public.summaries import rulings_told


class RulingForm(Form):
    reason = reason_field()

    nothing_to_rule = ""
    """Why no ruling of this kind can be made now, if none can."""

    def __init__(self, data: QueryDict | None, stage: Stage, query: QueryDict) -> None:
        super().__init__(data)
        self.stage, self.words = stage, stage.game.display.rule_book.words()
        self.names = {str(entry): name for entry, name in lineup_of(stage).values_list("entry", "name")}
        self.fields = self.own_fields(query) | self.fields

    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        raise NotImplementedError

    def asked(self) -> Json:
        """As `make_ruling` takes it."""
        return self.cleaned_data

    def entrant(self, label: str, entry: str | None = None) -> forms.ChoiceField:
        choices = [("", "—"), *((name, name) for name in sorted(self.names.values()))]
        return forms.ChoiceField(label=label, choices=choices, initial=self.names.get(entry or ""))


def _one_of(label: str, choices: Any, initial: object = None) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, initial=initial, widget=forms.RadioSelect)


class Disqualify(RulingForm):
    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        penalties = [
            ("forfeit", _("Forfeit its matches"), _("Each opponent wins, and the match counts as 0-0.")),
            ("strike", _("Strike out its matches"), _("They count for nobody.")),
        ]
        scopes = [
            (
                Scope.LEAGUE,
                _("The whole league"),
                _("It plays no stage that has not locked, and cannot be champion."),
            ),
            (Scope.STAGE, _("This stage only"), _("It may still play a later stage that takes everyone.")),
        ]
        return {
            "entry": self.entrant(self.words.entrant, query.get("entry")),
            "scope": _one_of(_("Disqualify from"), described(scopes), Scope.LEAGUE),
            "penalty": _one_of(_("Penalty"), described(penalties), "forfeit"),
        }


class Overrule(RulingForm):
    match: Match | None = None

    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        fields: dict[str, forms.Field] = {}
        if wanted := query.get("match"):
            self.match = matches_in([self.stage]).filter(pk=int(wanted)).first() if is_id(wanted) else None
            if self.match is None:
                raise NotFound("no_such_match", _("No such match stands in this stage."))
            a, b = self.match.a.name, self.match.b.name
        else:
            a, b = self.words.first_entrant, self.words.second_entrant
            fields = {
                "a": self.entrant(a, query.get("entry")),
                "b": self.entrant(b),
                "round": forms.IntegerField(
                    label=_("Round"),
                    help_text=_("Only if they met twice."),
                    min_value=1,
                    max_value=10_000,
                    required=False,
                ),
            }
        return fields | {"winner": _one_of(_("Winner"), [("a", a), ("b", b), ("draw", _("Nobody: a draw"))])}

    def asked(self) -> Json:
        given = self.cleaned_data
        if self.match:
            sides, which = {"a": self.match.a.name, "b": self.match.b.name}, {"match": self.match.pk}
        else:
            sides = {"a": given["a"], "b": given["b"]}
            which = {"round": given["round"]} if given["round"] else {}
        between = {} if self.match else {"between": list(sides.values())}
        return {"reason": given["reason"], "winner": sides.get(given["winner"]), **which, **between}


class BreakTie(RulingForm):
    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        ties = _ties(self.stage)
        if not ties:
            self.nothing_to_rule = _("This stage has no unbroken tie.")
        numbered = [tie for number, tie in enumerate(ties, 1) if str(number) == query.get("tie")]
        chosen = next(iter([*numbered, *(tie for tie in ties if query.get("entry") in tie), *ties]), ())
        self.ties = [
            (where, [self.names[each] for each in tie], tie == chosen) for tie, where in ties.items()
        ]
        return {
            "entries": NamesField(
                label=_("Order"),
                help_text=_("Everyone in the tie, one on each line, best first."),
                initial="\n".join(self.names[entry] for entry in chosen),
            )
        }


def _ties(stage: Stage) -> dict[tuple[str, ...], str]:
    """The entries of each unbroken tie, and where it is: those within a group, then those between groups."""
    finish = finish_of(stage)
    table = finish.table
    entry_of = {row.entrant: str(entry) for entry, row in table.items()}
    place = _("Group %(group)d, No. %(rank)d") if stage.plan.groups > 1 else _("No. %(rank)d")
    within: dict[str, list[int]] = {}
    for group, rows in by_group(table.values()).items():
        for row in rows:
            within.setdefault(place % {"group": group, "rank": row.rank}, []).append(row.entrant)
    between = [(_("Between groups"), tie) for tie in finish.placings()]
    ties: dict[tuple[str, ...], str] = {}
    for where, tie in [*within.items(), *between]:
        if len(tie) > 1:
            ties.setdefault(tuple(entry_of[entrant] for entrant in sorted(tie)), where)
    return ties


class Replay(RulingForm):
    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        newer = range(get_game(self.stage.league.game).version, self.stage.game.version, -1)
        choices = [(version, str(version)) for version in newer]
        return {
            "rules_version": forms.TypedChoiceField(label=_("Rules version"), choices=choices, coerce=int)
        }


class Undo(RulingForm):
    def own_fields(self, query: QueryDict) -> dict[str, forms.Field]:
        standing = [
            (told.ruling.number, f"{told.ruling.number}. {told.sentence}")
            for told in rulings_told(self.stage)
            if not told.undone and told.ruling.kind != Ruling.Kind.UNDO
        ]
        if not standing:
            self.nothing_to_rule = _("This stage has no ruling in force.")
        return {
            "undoes": forms.TypedChoiceField(
                label=_("Ruling to undo"), choices=standing, coerce=int, initial=query.get("undoes")
            )
        }


_KINDS: dict[str, tuple[type[RulingForm], Any]] = {
    Ruling.Kind.DISQUALIFY: (Disqualify, gettext_lazy("Disqualify")),
    Ruling.Kind.OVERRULE: (Overrule, gettext_lazy("Overrule a match")),
    Ruling.Kind.BREAK_TIE: (BreakTie, gettext_lazy("Break a tie")),
    Ruling.Kind.REPLAY: (Replay, gettext_lazy("Play the stage again")),
    Ruling.Kind.UNDO: (Undo, gettext_lazy("Undo a ruling")),
}


def kinds_for(stage: Stage) -> dict[str, tuple[type[RulingForm], Any]]:
    """A replay is offered only if there are newer rules to replay the stage under."""
    has_newer_rules = get_game(stage.league.game).version > stage.game.version
    return {kind: each for kind, each in _KINDS.items() if kind != Ruling.Kind.REPLAY or has_newer_rules}
