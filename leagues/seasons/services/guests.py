"""Who the guests are. A name does not say: two people may share one, and an organiser may correct it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from engine.text.i18n import listed
from engine.text.remarks import Remark
from leagues.audit.services import record, record_all
from leagues.errors import Conflict
from leagues.long_requests import Lane
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.seasons.models import ClaimLink, Entry, League
from leagues.seasons.selectors.claims import guests_of
from leagues.seasons.selectors.leagues import require_organiser, wait_if_large
from leagues.seasons.services.row_lock import league_lock

_MOST_NAMED = 5


@dataclass(eq=False)
class Person:
    """One guest. `id` is their first entry's, and is None until that is stored."""

    name: str
    id: int | None = None
    characters: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Question(Remark):
    """Whether `player` is the guest who has that name already. A page puts `asked` beside two choices."""

    player: str = ""
    asked: str = ""


class SharedName(Conflict):
    """Nobody has said whether two guests of one name are one person."""

    def __init__(self, player: str, namesakes: Sequence[Person]) -> None:
        characters = [f"'{name}'" for each in namesakes for name in each.characters][:_MOST_NAMED]
        asked = _("A guest called '%(other)s' has %(characters)s already. Is '%(player)s' the same person?")
        self.asked = asked % {"other": namesakes[0].name, "characters": listed(characters), "player": player}
        message = " ".join([self.asked, _("Set same_player to true or false.")])
        super().__init__("shared_name", message, "same_player")


class GuestList:
    """A league's guests by name, with those who are about to be entered. Read it under the league's lock."""

    def __init__(self, league: League, without: Sequence[Entry] = ()) -> None:
        self._named: dict[str, list[Person]] = defaultdict(list)
        self._once_named: dict[str, list[Person]] = defaultdict(list)
        self._masks = league.masks
        people: dict[int, Person] = {}
        entries = league.entries.filter(owner=None).exclude(pk__in=[entry.pk for entry in without])
        rows = entries.order_by("pk").values_list("pk", "same_guest_as", "guest", "name", "former_names")
        for pk, first, player, character, former_names in rows:
            if (person := people.get(first or pk)) is None:
                person = people[first or pk] = Person(player, first or pk)
                self._named[name_key(player)].append(person)
            person.characters.append(character)
            for key in former_names:
                if person not in self._once_named[key]:
                    self._once_named[key].append(person)

    def namesakes(self, player: str) -> list[Person]:
        """Those who have that name or, failing them, had it before a correction."""
        key = name_key(player)
        return (self._named[key] or self._once_named[key]) if key else []

    def is_plainly_meant(self, player: str, entries_each: int) -> bool:
        """For a file, whose author sees every name at once: one guest is spelt just so, and may have more."""
        namesakes = self.namesakes(player)
        return [each.name for each in namesakes] == [player] and len(namesakes[0].characters) < entries_each

    def find(self, player: str, same_player: bool | None) -> Person | None:
        """The guest whom that name means, or None for a new one. Raises `SharedName` rather than guess."""
        if not self._masks.is_stand_in(player):
            self._masks.require_new_name(player, "guest")
        namesakes = self.namesakes(player)
        if not namesakes or same_player is False:
            return None
        if same_player is None:
            raise SharedName(player, namesakes)
        if len(namesakes) > 1:
            message = _("Several guests are called '%(player)s'. Give them names that differ first.")
            raise Conflict("several_namesakes", message % {"player": player}, "same_player")
        return namesakes[0]

    def add(self, player: str, character: str, same_player: bool | None) -> Person:
        """Note a new entry, and return whose it is."""
        if (person := self.find(player, same_player)) is None:
            person = Person(player)
            self._named[name_key(player)].append(person)
        person.characters.append(character)
        return person


def rename_guest(
    *, entry: Entry, actor: Actor, guest: str, only_this_entry: bool = False, same_player: bool | None = None
) -> None:
    """Correct the name of the entry's guest, at any time.

    `only_this_entry` parts it from the guest's other entries, and `same_player` joins it to the guest who has
    the new name. Either counts from the next lock, and revokes the claim links of the guests concerned.
    """
    require_organiser(actor, entry.league)
    wait_if_large(entry.league, Lane.CHANGES)  # One guest may have all of its entries.
    with league_lock(entry.league_id) as league:
        [before] = guests_of(actor, league, entry.pk)  # It may have been claimed meanwhile.
        guests = league.entries.filter(owner=None).order_by("pk")
        own = list(guests.of_guest(before.id))
        renamed = [each for each in own if each.pk == entry.pk or not only_this_entry]
        left = [each for each in own if only_this_entry and each.pk != entry.pk]
        if same_player is None and not left and name_key(guest) == name_key(before.player):
            same_player = False  # Only the spelling changes, so whoever shares the name shared it before.
        other = GuestList(league, without=renamed).find(guest, same_player)
        joined = list(guests.of_guest(other.id)) if other and other.id else []
        if other and other.id == before.id:
            left, joined = [], left
        regrouped = _regroup(league, actor, [sorted(renamed + joined, key=lambda each: each.pk), left])
        corrected = dict.fromkeys(each for each in renamed if _set_name(each, guest))
        for each in renamed + joined + left:
            each.save(update_fields=["guest", "former_names", "same_guest_as", "guest_at_locks"])
        details = {entry: {"entry": entry.pk, "guest": entry.guest_id} for entry in (*regrouped, *corrected)}
        records = [("entry.regrouped", each) for entry, each in details.items() if entry not in corrected]
        records += [("entry.guest_renamed", each) for entry, each in details.items() if entry in corrected]
        if records:
            record_all(league.trail_id, actor, records)


def _set_name(entry: Entry, name: str) -> bool:
    """Return whether it differs. The old one is kept, so that a roster which still has it finds the entry."""
    old, entry.guest = entry.guest, name
    entry.former_names = sorted({*entry.former_names, name_key(old)} - {name_key(name)})
    return old != name


def _regroup(league: League, actor: Actor, groups: list[list[Entry]]) -> list[Entry]:
    """Make each group, oldest entry first, one guest's. Return the entries whose guest's id changes."""
    firsts = {entry: group[0].pk for group in groups for entry in group}
    moved = [entry for entry, first in firsts.items() if entry.guest_id != first]
    if not moved:
        return []
    links = ClaimLink.objects.filter(entry__in=list(firsts))
    if linked := sorted(links.values_list("entry", flat=True)):
        links.delete()  # Each was sent to hand over other entries than it now would.
        record(league.trail_id, actor, "entry.links_revoked", guests=linked)
    locked = league.last_to_lock.number if league.last_to_lock else 0
    for entry, first in firsts.items():
        entry.guest_at_locks += [entry.guest_id] * (locked - len(entry.guest_at_locks))
        entry.same_guest_as = None if first == entry.pk else first
    return moved
