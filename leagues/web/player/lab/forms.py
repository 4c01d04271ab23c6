"""What the tools' forms share: the game and league that they are about, and the size of a search."""

from typing import Any

from django import forms
from django.core.validators import slug_re
from django.db.models import Q
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.games import DEFAULT_GAME, get_game
from engine.text.remarks import InputError
from engine.values import Json
from leagues.errors import invalid
from leagues.lab.models import LabJob
from leagues.lab.selectors import lab_of
from leagues.lab.services import FEWEST_MATCHES, HIGHEST_LEVEL, LARGEST_SEED
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League
from leagues.seasons.models.entries import EntryQuerySet
from leagues.seasons.selectors.leagues import get_league, is_organiser, visible_leagues
from leagues.web.fields import is_id
from leagues.web.forms import Form
from leagues.web.player.workshop.sparring import LEAGUES_LISTED

# lab/form.html redraws the form when such a control changes, since other choices depend on it.
REDRAWS = {"class": "redraws"}


def number_in(query: QueryDict, name: str) -> int:
    text = query.get(name) or "0"
    if not is_id(text):
        raise _bad_address(name)
    return int(text)


def _bad_address(name: str) -> InputError:
    return invalid("bad_address", gettext("This address has a bad value for: %(names)s.") % {"names": name})


def league_field() -> forms.ChoiceField:
    return forms.ChoiceField(label=_("League"), required=False, widget=forms.Select(REDRAWS))


def matches_field(usual: int | None, most: int) -> forms.IntegerField:
    """Never name it `matches`: a control hides its form's method of the same name from scripts."""
    return forms.IntegerField(
        label=_("Most matches"),
        help_text="" if usual else _("Leave it empty to suit the number of opponents."),
        required=usual is not None,
        initial=usual,
        min_value=FEWEST_MATCHES,
        max_value=most,
    )


def entries_kept(actor: Actor, league: League, guest: int | None) -> EntryQuerySet:
    """The actor's own entries, and the entry with the id `guest` if they act for it as an organiser."""
    kept = Q(owner=actor.signed_in())
    if guest and is_organiser(actor, league):
        kept |= Q(pk=guest, owner=None)
    return league.entries.filter(kept).order_by("pk")


class JobForm(Form):
    """The address gives the first choices. A sheet comes only in the body, since it may be sealed."""

    game = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        super().__init__(posted if "confirm" in posted else None)
        self.actor = actor
        slug = posted.get("league", self.league_in(query))
        if slug and not slug_re.match(slug):
            raise _bad_address("league")
        self.chosen = get_league(actor, slug) if slug else None
        named = posted.get("game") or query.get("game") or DEFAULT_GAME
        self.played = get_game(self.chosen.game if self.chosen else named)
        self.initial = {
            name: field.widget.value_from_datadict(posted, {}, name)
            for name, field in self.fields.items()
            if name in posted
        } | {"game": self.played.name, "league": slug}
        if "league" in self.fields:
            leagues = [(each.slug, each.name) for each in self.leagues()]
            self.offer("league", [("", gettext("No league")), *leagues])
            if self.chosen:  # It brings its own.
                del self.fields["rules"]

    def league_in(self, query: QueryDict) -> str:
        return query.get("league", "")

    def leagues(self) -> list[League]:
        """The newest, and the chosen one."""
        visible = visible_leagues(self.actor).filter(game=self.played.name).order_by("-pk")
        return list(dict.fromkeys([*visible[:LEAGUES_LISTED], *filter(None, [self.chosen])]))

    def offer(self, name: str, choices: list[Any]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def offer_entries(self, query: QueryDict, posted: QueryDict, none: str) -> dict[str, Entry]:
        """Fill in the field `entry`, whose first choice is called `none`. Returns the entries by choice."""
        asked = posted.get("entry", query.get("entry", ""))
        kept = (
            entries_kept(self.actor, self.chosen, int(asked) if is_id(asked) else None) if self.chosen else []
        )
        entries = {str(each.pk): each for each in kept}
        self.offer("entry", [("", none), *((key, each.name) for key, each in entries.items())])
        self.initial["entry"] = asked if asked in entries else ""
        return entries

    def start(self) -> LabJob:
        raise NotImplementedError


class SearchForm(JobForm):
    max_level = forms.IntegerField(label=_("Highest level"), initial=1, min_value=1, max_value=HIGHEST_LEVEL)
    seed = forms.IntegerField(
        label=_("Random seed"),
        help_text=_("The same seed gives the same answer."),
        initial=0,
        min_value=0,
        max_value=LARGEST_SEED,
    )

    def __init__(self, actor: Actor, query: QueryDict, posted: QueryDict) -> None:
        super().__init__(actor, query, posted)
        lab_of(self.played)

    def search(self) -> Json:
        asked = self.cleaned_data
        return {"seed": asked["seed"], "matches": asked["most_matches"], "max_level": asked["max_level"]}
