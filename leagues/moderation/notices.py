"""What a player is told of an action that concerns them, and mailing it."""

from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from leagues.jobs.mail import Mail
from leagues.jobs.outbox import Fate
from leagues.moderation.models import Action, Notice
from leagues.moderation.selectors import in_force
from leagues.names import one_line
from leagues.players.models import Player
from leagues.seasons.times import show_time

_MAILED_WITHIN = timedelta(days=3)
_WORDS = {
    Action.Kind.TAKE_DOWN: (
        gettext_lazy("A site admin has taken %(league)s down."),
        gettext_lazy("A site admin has restored %(league)s."),
    ),
    Action.Kind.SUSPEND: (
        gettext_lazy("A site admin has suspended your account."),
        gettext_lazy("Your suspension has ended."),
    ),
    Action.Kind.MASK: (
        gettext_lazy("Something of yours in %(league)s has been masked. A masked name cannot be sent again."),
        gettext_lazy("The mask on something of yours in %(league)s has been taken off."),
    ),
    Action.Kind.MASK_USERNAME: (
        gettext_lazy("A site admin has masked your username. You still sign in with it."),
        gettext_lazy("Your username is shown again."),
    ),
    Action.Kind.HAND_ON: (
        gettext_lazy("A site admin has offered the running of %(league)s to another organiser."),
        gettext_lazy("A site admin has taken back the handing on of %(league)s."),
    ),
    Action.Kind.FEATURE: (
        gettext_lazy("%(league)s is featured on the front page."),
        gettext_lazy("%(league)s is no longer featured."),
    ),
    Action.Kind.APPROVE_LEAGUE: (
        gettext_lazy("%(league)s is approved for the front page."),
        gettext_lazy("%(league)s now waits for entrants before it is on the front page."),
    ),
    Action.Kind.APPROVE_PLAYER: (
        gettext_lazy("A site admin has approved you to found leagues."),
        gettext_lazy("A site admin has taken back your approval to found leagues."),
    ),
    Action.Kind.DISMISS: (
        gettext_lazy("A site admin has looked at your report, and is taking no action."),
        gettext_lazy("A site admin is looking at your report again."),
    ),
}
"""For each kind, the words for doing it and for undoing it."""


def words_for(action: Action, *, of_undoing: bool = False, in_full: bool = True) -> str:
    name = action.league.name if action.league and in_full else _("a league that you had entered")
    sentences = [_WORDS[Action.Kind(action.kind)][of_undoing] % {"league": name}]
    if action.until and not of_undoing:
        sentences.append(_("It ends at %(time)s.") % {"time": show_time(action.until, "UTC")})
    if in_full and (reason := action.undone_for if of_undoing else action.reason):
        sentences.append(_("Reason given: %(reason)s") % {"reason": reason})
    return " ".join(sentences)


def message_of(notice: Notice) -> str:
    return words_for(notice.action, of_undoing=notice.of_undoing, in_full=notice.in_full)


def why_suspended(player: Player) -> str:
    """For someone who has just proved that the account is theirs."""
    action = in_force(Action.Kind.SUSPEND, player=player)
    return words_for(action) if action else _("This account has been closed.")


class Notices(Mail[Notice]):
    """A notice is kept once it has been mailed. It needs no subscription, and is in every language."""

    model = Notice
    waits = [timedelta(minutes=minutes) for minutes in (1, 30, 360)]

    def word(self, message: Notice) -> list[EmailMessage]:
        address = message.player.confirmed_email
        if not address or message.made_at < timezone.now() - _MAILED_WITHIN:
            return []
        subjects, paragraphs = [], []
        for language, _name in settings.LANGUAGES:
            with translation.override(language):
                subjects.append(_("A notice from Flip-Flop League"))
                paragraphs.append(one_line(message_of(message)))
        return [EmailMessage(" / ".join(subjects), "\n\n".join(paragraphs) + "\n", to=[address])]

    def settle(self, row: QuerySet[Notice], fate: Fate) -> None:
        row.update(due_at=None)


NOTICES = Notices()
