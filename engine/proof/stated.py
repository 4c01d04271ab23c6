"""A season as a bundle states it, with nothing played again or checked."""

from engine.season.state import Entry, Place, Season, Seat, Stage
from engine.stages import StageRow
from engine.stages.hill import fallen_in
from engine.values import Json, Tally


def stated_season(bundle: Json) -> Season:
    sent_for: dict[str, int] = {}
    season = Season(bundle["league"], [stated_stage(stored, sent_for) for stored in bundle["stages"]])
    for number, row in enumerate(bundle["entries"], start=1):
        flags = row["withdrawn"], bool(row.get("disqualified_in"))
        entry = Entry(row["name"], row["entry"], number, row["status"], *flags, brought=row.get("brought"))
        entry.suspended, season.entries[row["entry"]] = row.get("suspended", False), entry
    season.add_up_again(season.entries, since=season.stages[0])
    return season


def stated_stage(stored: Json, sent_for: dict[str, int]) -> Stage:
    """`sent_for` has each receipt's stage. It gains the new ones: a sheet first plays where it is sent."""
    stage = Stage(stored["number"], stored, stored["state"], stored["rules"])
    stage.matchday, stage.versions = stored.get("matchday", 1), stored["rules_versions"]
    stage.tie_breaks, stage.before_replay = stored["tie_breaks"], stored["before_replay"]
    stage.rulings = [(ruling["kind"], ruling["details"]) for ruling in stored["rulings"]]
    for number, day in enumerate(stored.get("matchdays", [stored]), start=1):
        stage.matchdays[number].dice = day.get("dice")
        for row in day["lineup"]:
            first = sent_for.setdefault(row["receipt"], stage.number)
            place = Place(row["name"], row["receipt"], first, row["sheet"], matchday=number)
            stage.places.setdefault(row["entry"], []).append(place)
        for row in day["use_counts"]:
            stage.places[row["entry"]][-1].tallies += (Tally(row["label"], row["firings"], row["matches"]),)
    for row in sorted(stored["lineup"], key=lambda row: row["seed"] or 0):
        stage.disqualified |= {row["entry"]} if row["disqualified"] else set()
        if row["seed"]:
            stage.seats[row["entry"]] = Seat(*(row[key] for key in Seat._fields))
    for row in stored["standings"]:
        stage.table[row["entry"]] = StageRow(**{key: row[key] for key in row if key != "entry"})
    stage.fallen = fallen_in(stage.finish)
    return stage
