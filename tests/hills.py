"""A hill of characters whose order is plain: more HP always wins."""

from tests.cast import Season, sheet


def fighter(name, strength, **more):
    return sheet(name, hp=5 * strength, **more)


class Hill(Season):
    """Ash, Birch, Cedar and Damson have played its first stage, and finished in that order."""

    def __init__(self, organiser, stage=(), earlier=(), **settings):
        stages = [*earlier, {"repeat": True, "take": 3, **dict(stage)}]
        super().__init__(organiser, stages=stages, rules={"budget": 60, "turn_limit": 3}, **settings)
        first = map(fighter, ["Ash", "Birch", "Cedar", "Damson"], [20, 16, 12, 8])
        self.entries = {entry["name"]: entry for entry in self.enter_guests(*first)}
        for _stage in stages:
            self.play()

    def challenge(self, name, strength):
        """A guest enters or sends a sheet, and the organiser locks."""
        if name in self.entries:
            self.submit(self.organiser, self.entries[name], fighter(name, strength))
        else:
            [self.entries[name]] = self.enter_guests(fighter(name, strength))
        return self.play()

    def now(self):
        return self.organiser.get(f"{self.path}hill/")

    def ages(self):
        return [(each["name"], each["age"]) for each in self.now()["latest"]["holders"]]

    def knockouts(self):
        return [(k["by"] and k["by"]["name"], k["name"], k["age"]) for k in self.now()["latest"]["knockouts"]]

    def states(self):
        return [stage["state"] for stage in self.organiser.all(f"{self.path}stages/")]
