"""Every setting of a league and of a stage, declared once.

The columns, the API's bodies and schema, league files, the console's forms and the trail's sentences all
follow from the two tables at the end. To add a setting, add its entry and make a migration.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import Any

from django.db import models
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from engine.season.state import FIXED_SETTINGS
from engine.stages import PLAN_KEYS, Format, Grouping, Method
from engine.stages.plan import LARGEST_FIELD
from engine.stages.settings import ONLY_FOR
from engine.values import REFIT_POINTS, BetweenStages, Json, Levels, Use


class Visibility(models.TextChoices):
    PUBLIC = "public", pgettext_lazy("visibility", "Public")
    PRIVATE = "private", pgettext_lazy("visibility", "Private")


@dataclass(frozen=True)
class Line:
    """One line of text. A name must have something to see."""

    longest: int
    is_name: bool = False


@dataclass(frozen=True)
class Paragraphs:
    longest: int


@dataclass(frozen=True)
class YesOrNo:
    pass


@dataclass(frozen=True)
class Count:
    """A whole number. One with no limits here has those of the engine, which knows the game and the field."""

    least: int | None = None
    most: int | None = None


@dataclass(frozen=True)
class OneOf:
    """`title` is the vocabulary's name in the API's schema. With no `labels`, each game gives its own."""

    title: str
    words: type[StrEnum]
    labels: Mapping[str, StrOrPromise] | None = None


@dataclass(frozen=True)
class Time:
    """Text that the service reads on the league's clock."""

    or_duration: bool = False
    longest: int = 60


class Special(Enum):
    """Values with a shape of their own."""

    RULES = "rules"
    SEEDS = "seeds"
    DATES = "dates"
    POINTS = "points"
    CRITERIA = "criteria"


LARGEST_AWARD = 1000
MOST_DATES = 400


class Section(Enum):
    """Where the console's form shows a setting. One that is `APART` is placed by its page."""

    APART = "apart"
    ENTRY = "entry"
    GROWTH = "growth"
    FORMAT = "format"
    HILL = "hill"
    CUT = "cut"
    MORE = "more"


@dataclass(frozen=True)
class Setting:
    """A setting with no `default` may be left empty, unless it `is_needed`."""

    key: str
    type: Line | Paragraphs | YesOrNo | Count | OneOf | Time | Special
    label: StrOrPromise
    section: Section
    help: StrOrPromise = ""
    default: Any = None
    is_needed: bool = False
    stored_as: str = ""
    """Its column, and its key in replies and the trail, where `key` means something else."""

    @property
    def name(self) -> str:
        return self.stored_as or self.key

    # The verifier must know the next three too, so the engine says them.

    @property
    def freezes_at_first_lock(self) -> bool:
        """The league's others never freeze. A stage's do when it locks, but for its name and times."""
        return self.key in FIXED_SETTINGS

    @property
    def is_of_the_plan(self) -> bool:
        """Such a setting has no column: it is kept in the stage's `plan_settings`."""
        return self.key in PLAN_KEYS

    @property
    def only_for(self) -> Format | None:
        return ONLY_FOR.get(self.key)

    @property
    def may_be_null(self) -> bool:
        return self.default is None and not self.is_needed

    def column(self) -> "models.Field[Any, Any]":
        usual: Json = {"null": self.may_be_null} if self.default is None else {"default": self.default}
        match self.type:
            case Line(longest):
                return models.CharField(max_length=longest, **usual)
            case Paragraphs():
                return models.TextField(**usual)
            case YesOrNo():
                return models.BooleanField(**usual)
            case Count():
                return models.PositiveIntegerField(**usual)
            case OneOf():
                return models.CharField(max_length=20, **usual)
            case Time():
                return models.DateTimeField(**usual)
            case _:
                return models.JSONField(**usual)


def _table(*settings: Setting) -> dict[str, Setting]:
    return {setting.key: setting for setting in settings}


LEAGUE_SETTINGS = _table(
    Setting("name", Line(120, is_name=True), _("League name"), Section.APART, is_needed=True),
    Setting("description", Paragraphs(5000), _("Description"), Section.APART, default=""),
    Setting("rules", Special.RULES, _("House rules"), Section.APART, default=dict),
    Setting("levels", OneOf("Levels", Levels), _("Skill levels"), Section.GROWTH, default="chosen"),
    Setting("use", OneOf("SkillUse", Use), _("One use of a skill is"), Section.GROWTH, default="stage"),
    Setting(
        "between_stages",
        OneOf("BetweenStages", BetweenStages),
        _("Between stages and matchdays"),
        Section.GROWTH,
        default="levels",
    ),
    Setting(
        "refit_points",
        Count(1, 100),
        _("Points that a refit may move"),
        Section.GROWTH,
        default=REFIT_POINTS,
    ),
    Setting(
        "overall",
        OneOf(
            "OverallMethod",
            Method,
            {
                "": _("As suits the formats"),
                Method.SUM: _("The sum of all stages"),
                Method.LAST_STAGE: _("The last stage decides"),
            },
        ),
        _("Overall table"),
        Section.GROWTH,
        default="",
    ),
    Setting(
        "carry_levels",
        YesOrNo(),
        _("Levels carry over from the last season"),
        Section.GROWTH,
        _("A character that returns keeps the uses that its skills had earned."),
        default=False,
    ),
    Setting(
        "time_zone",
        Line(60),
        _("Time zone"),
        Section.APART,
        _("For the times that you type. Players see them in their own."),
        default="UTC",
    ),
    Setting(
        "visibility",
        OneOf("Visibility", Visibility, {"public": _("Everyone"), "private": _("Only those invited")}),
        _("Who can see it"),
        Section.ENTRY,
        default="public",
    ),
    Setting("entries_per_player", Count(1, 100), _("Entries per player"), Section.ENTRY, default=1),
    Setting("capacity", Count(2, LARGEST_FIELD), _("Most entries in all"), Section.ENTRY),
    Setting("entry_open", YesOrNo(), _("Take new entries"), Section.ENTRY, default=True),
    Setting("approval", YesOrNo(), _("An organiser approves each entry"), Section.ENTRY, default=False),
    Setting(
        "counter_search",
        YesOrNo(),
        _("Allow the lab's counter search"),
        Section.ENTRY,
        _("Even with this off, anyone can counter a revealed sheet on their own computer."),
        default=True,
    ),
    Setting(
        "lock_on_challenge",
        YesOrNo(),
        _("Play as soon as a challenger enters"),
        Section.HILL,
        _("Otherwise challengers wait for the deadline, or for you."),
        default=False,
    ),
    Setting(
        "challenges_per_day",
        Count(1, 1000),
        _("Challenges a day for each player"),
        Section.HILL,
        _("It applies when challenges are played at once."),
        default=10,
    ),
    Setting(
        "archived",
        YesOrNo(),
        _("Archived"),
        Section.APART,
        _("It is off the lists, and can still be read and proved."),
        default=False,
    ),
)

STAGE_SETTINGS = _table(
    Setting("name", Line(120, is_name=True), _("Name"), Section.FORMAT, default=""),
    Setting(
        "format",
        OneOf("StageFormat", Format, {each: lazy(lambda of=each: of.label, str)() for each in Format}),
        _("Format"),
        Section.FORMAT,
        default="round_robin",
    ),
    Setting("groups", Count(), _("Groups"), Section.FORMAT, _("One, if left empty.")),
    Setting(
        "grouping",
        OneOf(
            "Grouping",
            Grouping,
            {"": _("Of equal strength"), Grouping.DIVISIONS: _("Divisions, the best first")},
        ),
        _("Kind of groups"),
        Section.FORMAT,
    ),
    Setting(
        "promote",
        Count(),
        _("Promoted and relegated"),
        Section.FORMAT,
        _("How many of each division change places with the one above, for the next stage of divisions."),
    ),
    Setting("rounds", Count(), _("Rounds"), Section.FORMAT, _("If left empty, enough for the field.")),
    Setting(
        "rounds_per_matchday",
        Count(),
        _("Rounds per matchday"),
        Section.FORMAT,
        _("Players can change their sheets between matchdays. If left empty, it is all played at once."),
    ),
    Setting("third_place", YesOrNo(), _("Play a match for third place"), Section.FORMAT),
    Setting("final_reset", YesOrNo(), _("Replay the grand final after an upset"), Section.FORMAT),
    Setting(
        "repeat",
        YesOrNo(),
        _("Repeat for ever, as a hill"),
        Section.APART,
        _("For the last stage. Each repeat is played by the best of the one before, and by all challengers."),
    ),
    Setting(
        "take",
        Count(),
        _("Take the best overall"),
        Section.CUT,
        _("How many go on from the stage before. Empty for everyone."),
    ),
    Setting(
        "take_per_group",
        Count(),
        _("Take the best of each group"),
        Section.CUT,
        _("With both, the best of the rest make up the overall number."),
    ),
    Setting("points", Special.POINTS, _("Points for a win, a draw and a loss"), Section.APART),
    Setting("criteria", Special.CRITERIA, _("Ranked by"), Section.APART),
    Setting(
        "opens_at", Time(), _("Opens no sooner than"), Section.MORE, _("If left empty, as soon as it can.")
    ),
    Setting(
        "deadline",
        Time(or_duration=True, longest=100),
        _("Deadline"),
        Section.APART,
        _("In the league's time zone. With none, you lock it yourself."),
    ),
    Setting(
        "skip_dates",
        Special.DATES,
        _("Dates to skip"),
        Section.APART,
        _("A recurring deadline passes over these."),
        default=list,
    ),
    Setting(
        "rules",
        Special.RULES,
        _("This stage's house rules"),
        Section.APART,
        _("They are laid over the league's, for this stage alone."),
        default=dict,
        stored_as="house_rules",
    ),
    Setting(
        "budget",
        Count(),
        _("Budget"),
        Section.MORE,
        _("From this stage on. If left empty, it stays as it is."),
    ),
    Setting("seeds", Special.SEEDS, _("Seeds"), Section.APART, default=list),
)

STAGE_COLUMNS = (
    *(setting.name for setting in STAGE_SETTINGS.values() if not setting.is_of_the_plan),
    *("plan_settings", "duration", "recurrence", "postponed"),
)
"""A stage's settings as they are stored, and as the trail records them."""


def add_columns(model: type[models.Model], table: Mapping[str, Setting]) -> None:
    for setting in table.values():
        if not setting.is_of_the_plan:
            column = setting.column()
            column.verbose_name = setting.label  # Set afterwards, so that no migration holds the words.
            column.contribute_to_class(model, setting.name)


def settings_of(row: models.Model, keys: Iterable[str]) -> Json:
    return {key: getattr(row, key) for key in keys}


def apply(row: models.Model, settings: Mapping[str, Any], allowed: Iterable[str]) -> dict[str, Json]:
    """Set the attributes, without saving. Returns the old and new value of each that changed."""
    if unknown := set(settings) - set(allowed):
        raise TypeError(f"Not settings of a {type(row).__name__}: {sorted(unknown)}")
    changed = {}
    for key, new in settings.items():
        if (old := getattr(row, key)) != new:
            changed[key] = {"old": old, "new": new}
            setattr(row, key, new)
    return changed
