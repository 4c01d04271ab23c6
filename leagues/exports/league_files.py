"""A league's settings, as the file that `flipflop run` reads."""

from collections.abc import Iterator, Mapping
from zoneinfo import ZoneInfo

import yaml
from django.utils.translation import gettext as _

from engine.values import Json
from leagues.errors import Conflict
from leagues.names import name_key
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.leagues import planned_stages
from leagues.seasons.selectors.lineups import as_in, players_of
from leagues.seasons.selectors.tables import notes_on
from leagues.seasons.services.stages import lasting_settings
from leagues.seasons.settings import LEAGUE_SETTINGS, settings_of


def league_file(league: League, *, entries: bool) -> Iterator[str]:
    """The entries are the first lineup, which is revealed. A file has no last season, so all are at Lv1."""
    stages = league.recent_stages
    if entries and not stages[0].is_locked:
        message = _("Every sheet is sealed until the first stage locks. Export the settings alone for now.")
        raise Conflict("sheets_sealed", message)
    lineup = players_of(stages[0], 1)
    names = dict(lineup.values_list("entry", "name")) if entries else {}
    settings = settings_of(league, ["name", "game", *LEAGUE_SETTINGS]) | {"seed": league.stated_seed}
    yield _yaml(_given(settings) | {"stages": [_stage(stage, names) for stage in planned_stages(league)]})
    if not entries:
        note = _("List the entries here, each with its sheet, before running this file.")
        yield f"# {note}\nentries: []\n"
        return
    yield "entries:\n"
    game, players = stages[0].game, _Players()
    for place in as_in(1, list(lineup.select_related("entry__owner"))):
        # Loading also undoes PostgreSQL's reordering of its keys.
        sheet = game.write_sheet(game.display.level_up.as_new(game.load_sheet(place.shown_sheet)))
        yield from (f"# {note}\n" for note in notes_on(place.entry))
        yield _yaml([_given(players.keys_for(place.entry) | {"sheet": sheet})])


class _Players:
    """Writes each entry's player so that the file groups the entries as the first stage did."""

    def __init__(self) -> None:
        self._names: dict[int, str] = {}
        self._taken = set[str]()

    def keys_for(self, entry: Entry) -> Json:
        owner = [*entry.former_owner_keys, entry.owner_key][0]
        if owner in self._names:
            name = self._names[owner]
            return {"player": name, "same_player": True} if name else {}
        name, number = entry.player_name, 1
        while name and name_key(name) in self._taken:
            number += 1
            name = f"{entry.player_name[:140]} ({number})"
        self._names[owner] = name
        self._taken.add(name_key(name))
        return {"player": name}


def _stage(stage: Stage, names: Mapping[int, str]) -> Json:
    zone = ZoneInfo(stage.league.time_zone)
    opens_at, deadline = (t and t.astimezone(zone).isoformat(" ") for t in (stage.opens_at, stage.deadline))
    return _given(
        {
            **lasting_settings(stage),
            "opens_at": opens_at,
            "deadline": stage.recurrence or stage.duration or deadline,
            "skip_dates": stage.skip_dates or None,
            "seeds": [names[entry] for entry in stage.seeds if entry in names] or None,
        }
    )


def _given(settings: Json) -> Json:
    return {key: value for key, value in settings.items() if value not in (None, "")}


def _yaml(document: object) -> str:
    return yaml.safe_dump(document, allow_unicode=True, sort_keys=False, width=1000)
