"""A second referee for the mech game, slow and plain, written from the rule book alone.

It shares nothing with the real referee, so a game on which the two differ shows a fault in one of them or a
gap in the text. Keep it that way: change this file to follow the rule book, never to follow the engine.

Squads and rules are taken in their JSON forms, and are trusted to be legal.
"""

import hashlib
from collections import Counter

CHEST, WAIST, RIGHT_ARM, LEFT_ARM, RIGHT_LEG, LEFT_LEG = 1, 2, 3, 4, 5, 6
SECTION_OF_SLOT = {"fcs": CHEST, "gear": WAIST, "right": RIGHT_ARM, "left": LEFT_ARM}
HIDDEN_BY_COVER = (LEFT_ARM, LEFT_LEG)
AREA_WEAPONS = ("howitzer", "bombs")
MOVES = ("advance", "centre", "retreat", "raid", "home")


# Randomness and matches


class Stream:
    def __init__(self, seed, name):
        self.seed, self.name, self.counter = seed, name, 0

    def draw(self, n):
        text = f"mech1|{self.seed}|{self.name}|{self.counter}"
        self.counter += 1
        return int.from_bytes(hashlib.sha256(text.encode("ascii")).digest()[:8], "big") % n

    def die(self):
        return self.draw(6) + 1


def play_pairing(a, b, rules, seed, tally=None):
    """Return `(winner, rounds, chests, cause)` for each game, and count what happens in `tally`."""
    tally = Counter() if tally is None else tally
    results = []
    for g in range(rules["games"]):
        first, second = Side("a", a, rules), Side("b", b, rules)
        side_a, side_b = (first, second) if g % 2 == 0 else (second, first)
        game = Game(side_a, side_b, rules, seed, g, tally)
        winner, cause = game.play()
        tally[f"ended by {cause}"] += 1
        results.append((winner and winner.name, game.round, (first.chests(), second.chests()), cause))
    return results


# Building a squad


def figures_of(name, rules):
    """Find a weapon, part or crew in the catalogue, or in the table of a module that is on."""
    for table in ("weapons", "parts", *rules.get("modules", ())):
        if name in rules[table]:
            return rules[table][name]
    raise KeyError(name)


class Part:
    """What a slot holds. It reads `[marked] [faction] name`."""

    def __init__(self, text, mechs_faction, rules):
        *before, self.name = text.split()
        self.marked = "marked" in before
        self.faction = next((word for word in before if word != "marked"), mechs_faction)
        self.figures = figures_of(self.name, rules)
        self.lost_for_good = False  # broken down, or destroyed by a hazard


class Weapon(Part):
    def __init__(self, text, mechs_faction, rules):
        super().__init__(text, mechs_faction, rules)
        self.strikes_an_area = self.name in AREA_WEAPONS
        self.damage = self.figures["damage"]
        self.min_range, self.max_range = self.figures["min_range"], self.figures["max_range"]
        if self.strikes_an_area:
            return  # its faction changes none of its figures
        faction = rules["factions"][self.faction]
        self.melee = self.max_range == 0
        self.burst = self.figures["burst"]
        self.accuracy = self.figures["accuracy"] + faction["accuracy"]
        self.damage = max(0, self.damage + faction["damage"])
        if not self.melee:
            self.max_range += faction["max_range"]


class Unit:
    """What mechs and troops have in common. A troop's HP stands for the chest."""

    def __init__(self, starting_durability):
        self.starting = starting_durability
        self.durability = dict(starting_durability)
        self.side = self.area = None
        self.progress = self.boost = self.jam = 0
        self.moving = self.climbed = self.in_cover = False
        self.down = self.concealed = self.spotted = self.has_resupplied = False
        # These last for one activation.
        self.actions = 0
        self.fired = self.free_move = False
        self.used = set()

    @property
    def wrecked(self):
        return self.durability[CHEST] == 0

    @property
    def has_high_ground(self):
        return self.flies or self.climbed

    def at_half_or_less(self, section):
        return 2 * self.durability[section] <= self.starting[section]

    def destroyed_legs(self):
        return [self.durability.get(RIGHT_LEG), self.durability.get(LEFT_LEG)].count(0)

    def working(self, slot):
        """The part in this slot, if there is one and it still works."""
        part = self.parts.get(slot)
        if part and not part.lost_for_good and self.durability[SECTION_OF_SLOT[slot]] > 0:
            return part
        return None

    def usable(self, slot):
        """The part in this slot, if it works, is not hidden and has not been used in this activation."""
        if slot in self.used or (self.in_cover and SECTION_OF_SLOT[slot] in HIDDEN_BY_COVER):
            return None
        return self.working(slot)

    def usable_weapons(self):
        return [(slot, weapon) for slot in ("right", "left") if (weapon := self.usable(slot))]

    def has_working(self, name):
        gear = self.working("gear")
        return gear is not None and gear.name == name

    def can_use(self, name):
        return self.has_working(name) and "gear" not in self.used


class Mech(Unit):
    is_troop = False

    def __init__(self, sheet, rules):
        self.kind = sheet["frame"]
        frame, legs = rules["frames"][self.kind], rules["legs"][sheet["legs"]]
        self.size, self.move, self.load = frame["size"], frame["move"], frame["load"]
        self.mobility, self.terrain_costs = legs["mobility"], legs
        self.flies = sheet["legs"] == "flight"
        self.fills = 2 if self.kind == "super" else 1
        self.plates, self.crew = sheet["plates"], sheet.get("crew")
        self.target, self.aim = sheet["target"], sheet["aim"]
        self.doctrine = [read_line(line) for line in sheet["doctrine"]]
        self.parts = {
            slot: (Weapon if slot in ("right", "left") else Part)(sheet[slot], sheet["faction"], rules)
            for slot in SECTION_OF_SLOT
            if sheet.get(slot)
        }

        weapons = [part for part in self.parts.values() if isinstance(part, Weapon)]
        has_set = bool(weapons) and all(weapon.faction == sheet["faction"] for weapon in weapons)
        faction = rules["factions"][sheet["faction"]]
        self.set_accuracy = faction["set_accuracy"] if has_set else 0

        mounted = [(SECTION_OF_SLOT[slot], part.figures) for slot, part in self.parts.items()]
        mounted += [(section, rules["parts"]["plate"]) for section in self.plates]
        if self.crew:
            mounted.append((CHEST, rules["crew"][self.crew]))
        self.weight = sum(figures["weight"] for _, figures in mounted)

        marks = sum(part.marked for part in self.parts.values())
        self.cost = frame["cost"] + legs["cost"] + sum(figures["cost"] for _, figures in mounted)
        self.cost += marks * rules["marked_set_cost" if has_set else "marked_cost"]

        durability = dict.fromkeys(range(1, 7), frame["other"])
        durability[CHEST] = frame["chest"] + (faction["set_chest"] if has_set else 0)
        for section, figures in mounted:
            durability[section] += figures["weight"]
        super().__init__(durability)


class Troop(Unit):
    is_troop = True

    def __init__(self, line, rules):
        self.kind, order = (word.strip() for word in line.split("->"))
        self.figures = rules["troops"][self.kind]
        self.size, self.move, self.cost = self.figures["size"], self.figures["move"], self.figures["cost"]
        self.load = self.mobility = 0
        self.terrain_costs = rules["legs"]["tracks"]
        self.flies, self.fills = False, 1
        self.parts, self.crew, self.target = {}, None, "nearest"
        self.doctrine = [read_line("always -> fire")]
        if order != "guard":
            self.doctrine.append(read_line(f"always -> {order}"))
        super().__init__({CHEST: self.figures["hp"]})


def read_line(line):
    """Turn `near 2 -> fire` into `("near", 2, "fire")`."""
    condition, action = line.split("->")
    word, *number = condition.split()
    return word, int(number[0]) if number else None, action.strip()


class Side:
    def __init__(self, name, sheet, rules):
        self.name = name
        self.mechs = [Mech(mech, rules) for mech in sheet["mechs"]]
        self.units = self.mechs + [Troop(line, rules) for line in sheet.get("troops", ())]
        for unit in self.units:
            unit.side = self
        for broken in sheet.get("broken", ()):
            self.mechs[broken["mech"] - 1].parts[broken["slot"]].lost_for_good = True
        self.home = self.enemy = self.base = None
        self.centre_points = 0
        self.has_scouted = False

    def survivors(self):
        return [unit for unit in self.units if not unit.wrecked]

    def survivors_in(self, area):
        return [unit for unit in self.units if unit.area == area and not unit.wrecked]

    def fill(self, area):
        return sum(unit.fills for unit in self.survivors_in(area))

    def surviving_cost(self):
        return sum(unit.cost for unit in self.survivors())

    def chests(self):
        return tuple(mech.durability[CHEST] for mech in self.mechs)


# The map

AREAS = range(13)
HOME_OF_A, CENTRE, HOME_OF_B = 4, 6, 8
# Each card's row, and its place along the row in half cards.
POSITIONS = (
    [(0, x) for x in (1, 3, 5, 7)] + [(1, x) for x in (0, 2, 4, 6, 8)] + [(2, x) for x in (1, 3, 5, 7)]
)


def adjoin(one, other):
    (row, x), (other_row, other_x) = POSITIONS[one], POSITIONS[other]
    return (abs(row - other_row), abs(x - other_x)) in ((0, 2), (1, 1))


NEIGHBOURS = [[other for other in AREAS if adjoin(area, other)] for area in AREAS]


def fewest_steps_from(start):
    steps, queue = {start: 0}, [start]
    for area in queue:
        for neighbour in NEIGHBOURS[area]:
            if neighbour not in steps:
                steps[neighbour] = steps[area] + 1
                queue.append(neighbour)
    return steps


STEPS = [fewest_steps_from(area) for area in AREAS]


def distance(unit, other):
    return STEPS[unit.area][other.area]


class Card:
    def __init__(self, c):
        rank = c % 12 + 2
        self.terrain = ("plain", "rough", "forest", "water")[c // 12]
        self.is_face = rank >= 11
        self.capacity = 10 if self.is_face else rank


def deal(stream):
    cards = list(range(48))
    return [Card(cards.pop(stream.draw(len(cards)))) for _ in AREAS]


def draw_narrow_routes(stream, how_many):
    pairs = [(low, high) for low in AREAS for high in NEIGHBOURS[low] if low < high]
    return [pairs.pop(stream.draw(len(pairs))) for _ in range(how_many)]


# Picking an enemy


def enemies_of(unit):
    return unit.side.enemy.survivors()


def nearest_enemy_distance(unit, area):
    return min(STEPS[area][enemy.area] for enemy in enemies_of(unit))


def enemies_in_range(unit, least, longest):
    """A concealed mech is out of range, unless it is in the same area."""
    return [
        enemy
        for enemy in enemies_of(unit)
        if least <= distance(unit, enemy) <= longest and (not enemy.concealed or enemy.area == unit.area)
    ]


def preferred(unit, enemies):
    """Ties go to the nearest, then sheet order: `min` keeps the first of equals."""

    def preference(enemy):
        by_target = {
            "nearest": 0,
            "weakest": enemy.durability[CHEST],
            "lightest": enemy.load,
            "heaviest": -enemy.load,
        }
        return by_target[unit.target], distance(unit, enemy)

    return min(enemies, key=preference, default=None)


class Game:
    def __init__(self, side_a, side_b, rules, seed, g, tally):
        self.rules, self.modules, self.tally = rules, rules.get("modules", ()), tally
        self.sides = side_a, side_b
        self.round = 0
        self.cards = deal(Stream(seed, f"map:{g // 2}"))
        self.dice = Stream(seed, f"game:{g}")
        self.artillery_dice = Stream(seed, f"artillery:{g}")
        self.hazard_dice = Stream(seed, f"hazards:{g}")
        self.troop_dice = Stream(seed, f"troops:{g}")
        self.narrow_routes = []
        if "scouting" in self.modules:
            how_many = rules["scouting"]["routes"]["narrow"]
            self.narrow_routes = draw_narrow_routes(Stream(seed, f"routes:{g // 2}"), how_many)
        for side, enemy, home in ((side_a, side_b, HOME_OF_A), (side_b, side_a, HOME_OF_B)):
            side.enemy, side.home = enemy, home
            if "bases" in self.modules:
                side.base = rules["bases"]["base"]["durability"]
            for unit in side.units:
                unit.area = home

    def count(self, event):
        self.tally[event] += 1

    # Rounds and winning

    def play(self):
        """Return the winning side, or None, and the cause."""
        order = self.order_of_activation()
        while self.round < self.rules["rounds"]:
            self.round += 1
            for unit in order:
                if not unit.wrecked:
                    self.activate(unit)
                    if cause := self.wins_at_once(unit.side):
                        return unit.side, cause
            self.end_round()
        a, b = self.sides
        if a.centre_points != b.centre_points:
            return (a if a.centre_points > b.centre_points else b), "centre"
        if a.surviving_cost() != b.surviving_cost():
            return (a if a.surviving_cost() > b.surviving_cost() else b), "cost"
        return None, "draw"

    def order_of_activation(self):
        """A1, B1, A2, B2 and so on. A super is both 1 and 2, and troops take the places after the mechs."""
        places = [
            [unit for unit in side.units for _ in range(2 if unit.kind == "super" else 1)]
            for side in self.sides
        ]
        return [side[n] for n in range(max(map(len, places))) for side in places if n < len(side)]

    def wins_at_once(self, side):
        if not side.enemy.survivors():
            return "wrecks"
        if side.enemy.base == 0:
            return "base"
        return None

    def end_round(self):
        holding = [side for side in self.sides if self.holds_ground_in_the_centre(side)]
        if len(holding) == 1:
            holding[0].centre_points += 1
        if "hazards" in self.modules:
            self.crush()
        for side in self.sides:
            for unit in side.survivors():
                unit.spotted = False
                if unit.area == CENTRE:
                    self.reveal(unit, "the centre")

    def holds_ground_in_the_centre(self, side):
        return any(not unit.is_troop or unit.kind == "infantry" for unit in side.survivors_in(CENTRE))

    # Doctrine

    def activate(self, unit):
        unit.actions, unit.used = 2, set()
        unit.moving = unit.fired = False
        unit.free_move = unit.crew in ("os", "copilot")
        if unit.down:
            unit.down, unit.actions = False, 1
            self.count("stood up")
        while unit.actions > 0 and self.run_the_first_line_that_qualifies(unit):
            if self.wins_at_once(unit.side):
                return
        unit.boost, unit.jam = max(0, unit.boost - 1), max(0, unit.jam - 1)
        if unit.fired:
            self.reveal(unit, "firing")

    def run_the_first_line_that_qualifies(self, unit):
        for condition, n, action in unit.doctrine:
            if self.holds(unit, condition, n) and self.take(unit, action):
                self.count(f"condition {condition}")
                self.count(f"{'troop' if unit.is_troop else 'action'} {action}")
                return True
        return False

    def holds(self, unit, condition, n):
        match condition:
            case "always":
                return True
            case "near":
                return nearest_enemy_distance(unit, unit.area) <= n
            case "far":
                return nearest_enemy_distance(unit, unit.area) >= n
            case "hurt":
                return unit.at_half_or_less(CHEST)
            case "fired":
                return unit.fired
            case "behind":
                return unit.side.centre_points < unit.side.enemy.centre_points
            case "invaded":
                return nearest_enemy_distance(unit, unit.side.home) <= 1
        raise ValueError(condition)

    def take(self, unit, action):
        """Take the action and return True, or change nothing and return False if it is illegal.

        Every action but a move is the method of the same name, which answers likewise.
        """
        if action in MOVES:
            return self.move(unit, action)
        if unit.is_troop:
            return self.fire_as_a_troop(unit)
        return getattr(self, action)(unit)

    # Moving

    def move(self, unit, action):
        steps = self.qualifying_steps(unit, action)
        if not steps:
            return False
        if unit.free_move:
            unit.free_move = False
            self.count("free move")
        else:
            unit.actions -= 1
        unit.moving = True
        unit.progress += max(1, unit.move - unit.destroyed_legs())
        cost, area = min((self.step_cost(unit, area), area) for area in steps)
        if unit.progress >= cost:
            for reason in self.what_modules_add_to_a_step(unit, area):
                self.count(f"step with {reason}")
            if unit.has_working("floats") and self.cards[area].terrain == "water":
                self.count("step with floats")
            unit.area, unit.progress = area, 0
            unit.climbed = unit.in_cover = False
        return True

    def qualifying_steps(self, unit, action):
        here = unit.area
        if action == "retreat":
            now = nearest_enemy_distance(unit, here)
            return [area for area in NEIGHBOURS[here] if nearest_enemy_distance(unit, area) > now]
        if action == "advance":
            goal = preferred(unit, enemies_of(unit)).area
        else:
            goal = {"centre": CENTRE, "raid": unit.side.enemy.home, "home": unit.side.home}[action]
        return [area for area in NEIGHBOURS[here] if STEPS[area][goal] < STEPS[here][goal]]

    def step_cost(self, unit, area):
        cost = 0
        for card in (self.cards[unit.area], self.cards[area]):
            cost += self.terrain_cost(unit, card.terrain)
            if card.is_face and not unit.flies:
                cost += 1
        if self.in_a_zone_of_control(unit, unit.area):
            cost += 4
        if self.in_a_zone_of_control(unit, area):
            cost += 1
        return max(1, cost + sum(self.what_modules_add_to_a_step(unit, area).values()))

    def terrain_cost(self, unit, terrain):
        if terrain == "water" and unit.has_working("floats"):
            return min(unit.terrain_costs["water"], self.rules["hazards"]["floats"]["water"])
        return unit.terrain_costs[terrain]

    def in_a_zone_of_control(self, unit, area):
        return any(not enemy.concealed for enemy in unit.side.enemy.survivors_in(area))

    def what_modules_add_to_a_step(self, unit, area):
        side, added = unit.side, {}
        if "bases" in self.modules and STEPS[area][side.enemy.home] < STEPS[area][side.home]:
            added["enemy ground"] = self.rules["bases"]["base"]["enemy_ground"]
        is_narrow = (min(unit.area, area), max(unit.area, area)) in self.narrow_routes
        if is_narrow and unit.kind not in ("light", "infantry") and not side.has_scouted:
            added["squeeze"] = self.rules["scouting"]["routes"]["squeeze"]
        if unit.concealed:
            added["stealth"] = self.rules["scouting"]["cloak"]["stealth"]
        if side.has_scouted:
            added["shortcut"] = -self.rules["scouting"]["sensor"]["shortcut"]
        return added

    def dodge(self, mech):
        if mech.moving:
            return False
        mech.moving = True
        mech.actions -= 1
        return True

    def climb(self, mech):
        if mech.flies or mech.climbed or mech.in_cover or self.cards[mech.area].terrain == "plain":
            return False
        mech.climbed = True
        mech.actions -= 1
        return True

    def hide(self, mech):
        if mech.flies or mech.climbed or mech.in_cover or not self.cards[mech.area].is_face:
            return False
        mech.in_cover = True
        mech.actions -= 1
        return True

    # Attacks

    def fire(self, mech):
        for slot, weapon in mech.usable_weapons():
            if weapon.strikes_an_area:
                continue
            if target := preferred(mech, enemies_in_range(mech, weapon.min_range, weapon.max_range)):
                self.use_weapon(mech, slot, actions=1)
                self.attack(mech, weapon, target, sniping=False)
                return True
        return False

    def snipe(self, mech):
        if mech.actions < 2:
            return False
        for slot, weapon in mech.usable_weapons():
            if weapon.strikes_an_area or weapon.burst != 1 or weapon.melee:
                continue
            if target := preferred(mech, enemies_in_range(mech, weapon.min_range, weapon.max_range)):
                self.use_weapon(mech, slot, actions=2)
                self.attack(mech, weapon, target, sniping=True)
                return True
        return False

    def use_weapon(self, mech, slot, actions):
        mech.used.add(slot)
        mech.actions -= actions
        mech.fired = True

    def is_overfull(self, area):
        return sum(side.fill(area) for side in self.sides) > self.cards[area].capacity

    def evasion(self, unit):
        evasion = unit.size + unit.mobility
        if unit.moving:
            evasion += 1
        if self.cards[unit.area].terrain == "forest" and not unit.flies:
            evasion += 1
        if self.is_overfull(unit.area):
            evasion -= 1
        evasion -= unit.destroyed_legs()
        return max(0, min(6, evasion))

    def accuracy(self, mech, weapon, target):
        steps = distance(mech, target)
        accuracy = weapon.accuracy + (mech.set_accuracy if steps >= 2 else 0)
        control = mech.working("fcs")
        if control:
            accuracy += min(control.figures["rank"], target.size)
        if not (control and control.figures["min_band"] <= steps <= control.figures["max_band"]):
            accuracy -= 1
        if not weapon.melee and mech.has_high_ground and not target.has_high_ground:
            accuracy += 1
        return accuracy + mech.boost - mech.jam + self.what_modules_add_to_accuracy(mech, target)

    def what_modules_add_to_accuracy(self, attacker, target):
        added = {}
        if (
            "artillery" in self.modules
            and distance(attacker, target) >= 2
            and any(distance(friend, target) <= 1 for friend in attacker.side.survivors())
        ):
            added["support fire"] = self.rules["artillery"]["support_fire"]["accuracy"]
        if target.down:
            added["exposed"] = self.rules["hazards"]["dangers"]["exposed"]
        if attacker.is_troop and target.flies and attacker.figures["anti_air"]:
            added["anti-air"] = attacker.figures["anti_air"]
        if attacker.concealed:
            added["ambush"] = self.rules["scouting"]["cloak"]["ambush"]
        elif target.spotted:
            added["spotting"] = self.rules["scouting"]["sensor"]["spotting"]
        if attacker.crew == "ace":
            added["ace"] = self.rules["crew"]["ace"]["accuracy"]
        for reason in added:
            self.count(f"attack with {reason}")
        return sum(added.values())

    def count_hits(self, rolls, accuracy, target):
        evasion = self.evasion(target)
        return sum(roll == 6 or (roll != 1 and roll + accuracy > evasion) for roll in rolls)

    def attack(self, mech, weapon, target, sniping):
        if sniping and weapon.name == "sniper":
            rolls = [max(self.dice.die(), self.dice.die())]
        else:
            rolls = [self.dice.die() for _ in range(weapon.burst)]
        aim = mech.aim if sniping or weapon.melee else None
        for _ in range(self.count_hits(rolls, self.accuracy(mech, weapon, target), target)):
            if not target.wrecked:
                self.hit(mech, target, weapon.damage, self.dice, aim, from_an_mg=weapon.name == "mg")

    def hit(self, attacker, target, damage, dice, aim=None, from_an_mg=False):
        if target.is_troop:
            target.durability[CHEST] = max(0, target.durability[CHEST] - damage)
            self.count("troop wrecked" if target.wrecked else "troop hit")
            return
        section = dice.die()
        if aim is not None and section != aim:
            section = dice.die()
        if target.in_cover and section in HIDDEN_BY_COVER and attacker.area != target.area:
            self.count("hit lost to cover")
            return
        if target.durability[section] == 0:
            section = CHEST
        if section in target.plates and damage > 0:
            damage = max(1, damage - (2 if from_an_mg else 1))
        target.durability[section] = max(0, target.durability[section] - damage)
        if "hazards" in self.modules:
            self.destroy_a_part(target, section)
            self.knock_down(target, damage)

    # Support and jamming

    def use_gear_and_roll(self, mech):
        mech.used.add("gear")
        return sum(self.dice.die() >= 4 for _ in range(3 + mech.boost))

    def support(self, mech):
        squad = mech.side.survivors()
        if not mech.can_use("link") or len(squad) == 1:
            return False
        squadmate = squad[(squad.index(mech) + 1) % len(squad)]
        squadmate.boost = max(squadmate.boost, self.use_gear_and_roll(mech))
        mech.actions -= 1
        return True

    def jam(self, mech):
        if not mech.can_use("jammer"):
            return False
        enemy = preferred(mech, enemies_in_range(mech, 0, 2))
        if enemy is None:
            return False
        enemy.jam = max(enemy.jam, self.use_gear_and_roll(mech))
        return True

    def unjam(self, mech):
        if not mech.can_use("jammer"):
            return False
        friend = max(mech.side.survivors(), key=lambda unit: unit.jam)
        if friend.jam == 0:
            return False
        friend.jam = max(0, friend.jam - self.use_gear_and_roll(mech))
        return True

    # Artillery

    def shell(self, mech):
        for slot, weapon in mech.usable_weapons():
            if not weapon.strikes_an_area:
                continue
            if target := preferred(mech, enemies_in_range(mech, weapon.min_range, weapon.max_range)):
                self.use_weapon(mech, slot, actions=1)
                self.count(f"shell from {weapon.name}")
                self.strike_an_area(mech, weapon, target.area)
                return True
        return False

    def strike_an_area(self, mech, weapon, area):
        units = mech.side.enemy.survivors_in(area) + mech.side.survivors_in(area)
        places = [unit for unit in units if unit is not mech for _ in range(unit.fills)]
        place = self.artillery_dice.draw(self.cards[area].capacity) + 1
        if place > len(places):
            self.count("shell on an empty place")
            return
        struck = places[place - 1]
        self.count("shell on a friend" if struck.side is mech.side else "shell on an enemy")
        if struck.concealed:
            self.count("shell on a concealed mech")
        self.hit(mech, struck, weapon.damage, self.artillery_dice)

    # Bases

    def storm(self, mech):
        enemy = mech.side.enemy
        if mech.area != enemy.home or enemy.survivors_in(mech.area):
            return False
        for slot, weapon in mech.usable_weapons():
            if not weapon.strikes_an_area:
                self.use_weapon(mech, slot, actions=1)
                enemy.base = max(0, enemy.base - weapon.burst * weapon.damage)
                return True
        return False

    def resupply(self, mech):
        if mech.actions < 2 or mech.has_resupplied or mech.durability == mech.starting:
            return False
        if mech.area != mech.side.home or mech.side.enemy.survivors_in(mech.area):
            return False
        if 0 in mech.durability.values():
            self.count("lost section resupplied")
        mech.durability = dict(mech.starting)
        mech.has_resupplied = True
        mech.actions -= 2
        return True

    # Hazards

    def destroy_a_part(self, mech, section):
        """After a hit on this section, its part may be destroyed, and may then blow the section up."""
        if section not in (CHEST, WAIST) or not mech.at_half_or_less(section):
            return
        part = mech.working("fcs" if section == CHEST else "gear")  # none works in a section at 0
        if part is None:
            return
        part.lost_for_good = True
        self.count("part destroyed")
        if self.hazard_dice.die() <= self.rules["hazards"]["dangers"]["blast"]:
            mech.durability[section] = 0
            self.count("chest blown up" if section == CHEST else "waist blown up")

    def knock_down(self, mech, damage):
        stability = self.rules["hazards"]["stability"][mech.kind]
        if mech.wrecked or mech.flies or damage <= stability:
            return
        if mech.has_working("gyro") and damage <= stability + self.rules["hazards"]["gyro"]["steadies"]:
            self.count("steadied by a gyro")
            return
        mech.down = True
        mech.moving = mech.climbed = False
        self.count("knocked down")

    def crush(self):
        crush = self.rules["hazards"]["dangers"]["crush"]
        for side in self.sides:
            for unit in side.survivors():
                if self.is_overfull(unit.area) and side.fill(unit.area) >= side.enemy.fill(unit.area):
                    unit.durability[CHEST] = max(1, unit.durability[CHEST] - crush)
                    self.count("crushed")

    # Troops

    def fire_as_a_troop(self, troop):
        if troop.fired:
            return False
        dice_at = {0: troop.figures["near"], 1: troop.figures["far"]}
        reachable = [enemy for enemy in enemies_in_range(troop, 0, 1) if dice_at[distance(troop, enemy)] > 0]
        target = preferred(troop, reachable)
        if target is None:
            return False
        troop.fired = True
        troop.actions -= 1
        rolls = [self.troop_dice.die() for _ in range(dice_at[distance(troop, target)])]
        accuracy = troop.boost - troop.jam + self.what_modules_add_to_accuracy(troop, target)
        for _ in range(self.count_hits(rolls, accuracy, target)):
            if not target.wrecked:
                self.hit(troop, target, troop.figures["damage"], self.troop_dice)
        return True

    # Scouting

    def conceal(self, mech):
        if not mech.can_use("cloak") or mech.concealed or mech.area == CENTRE or mech.fired:
            return False
        if nearest_enemy_distance(mech, mech.area) <= 1:
            return False
        mech.used.add("gear")
        mech.concealed = True
        mech.actions -= 1
        return True

    def reveal(self, unit, by):
        if unit.concealed:
            unit.concealed = False
            self.count(f"revealed by {by}")

    def scout(self, mech):
        if not mech.can_use("sensor"):
            return False
        reach = self.rules["scouting"]["sensor"]["reach"]
        within_reach = [enemy for enemy in enemies_of(mech) if distance(mech, enemy) <= reach]
        if mech.side.has_scouted and not within_reach:
            return False
        mech.used.add("gear")
        mech.side.has_scouted = True
        for enemy in within_reach:
            enemy.spotted = True
            self.reveal(enemy, "a scout")
        return True
