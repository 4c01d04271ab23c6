"""The API's closed vocabularies. A class's name is its component's name in the schema, so it is public."""

from django.conf import settings

from api.serializers.base import Choice
from engine import stages
from engine.games import GAMES
from engine.season.rulings import Scope
from engine.stages import divisions
from engine.stages.verdicts import VOIDED
from engine.standings.criteria import CRITERIA
from leagues.audit.models import Mask
from leagues.lab.models import LabJob
from leagues.matches.models import SUPERSEDED, Ruling, RulingJob
from leagues.moderation import models as moderation
from leagues.notifications.kinds import WORDS
from leagues.players import models as players
from leagues.proof.models import Reverification
from leagues.rosters.outcomes import Action
from leagues.seasons.models import Absence, Entry, Staff, Stage
from leagues.webhooks.models import PING, Delivery, Event, Webhook
from leagues.webhooks.transport import Failure


class Language(Choice):
    words = [code for code, _name in settings.LANGUAGES]


class Game(Choice):
    words = GAMES


class StaffRole(Choice):
    words = Staff.Role


class StageState(Choice):
    words = Stage.State


class StageHold(Choice):
    words = Stage.Hold


class Zone(Choice):
    words = divisions.Zone


class Criterion(Choice):
    words = CRITERIA


class BatchState(Choice):
    words = ("waiting", "running", "failed", "done")


class EntryStatus(Choice):
    words = Entry.Status


class SubmissionStatus(Choice):
    words = ("played", "replaced", "waiting", "unplayed")


class ReadinessStatus(Choice):
    words = ("submitted", "carries_over", "sits_out")


class AbsenceReason(Choice):
    words = Absence.Reason


class RosterAction(Choice):
    words = Action


class ByeKind(Choice):
    words = ("bye", "walkover")


class Outcome(Choice):
    words = ("win", "draw", "loss")


class VerdictReason(Choice):
    words = (*stages.Reason, SUPERSEDED, VOIDED)


class RulingKind(Choice):
    words = Ruling.Kind


class Penalty(Choice):
    words = ("forfeit", "strike")


class RulingScope(Choice):
    words = Scope


class LogFormat(Choice):
    words = ("json", "text")


class ReverificationState(Choice):
    words = Reverification.Outcome


class ReverificationStep(Choice):
    words = Reverification.Step


class RulingJobState(Choice):
    words = RulingJob.State


class LabJobKind(Choice):
    words = LabJob.Kind


class LabJobState(Choice):
    words = LabJob.State


class LabJobFailure(Choice):
    words = LabJob.Failure


class WebhookStyle(Choice):
    words = Webhook.Style


class WebhookCause(Choice):
    words = Webhook.Cause


class WebhookEvent(Choice):
    words = Event


class DeliveryEvent(Choice):
    words = (*Event, PING)


class DeliveryState(Choice):
    words = Delivery.State


class DeliveryFailure(Choice):
    words = Failure


class ModerationKind(Choice):
    words = moderation.Action.Kind


class EntryPart(Choice):
    words = (Mask.Part.LABELS, Mask.Part.STORY, Mask.Part.PICTURE)


class TokenScope(Choice):
    words = players.Scope


class EventKind(Choice):
    words = (*WORDS, "league.deleted")
