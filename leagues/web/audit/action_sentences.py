"""The words for each action that a trail can hold, and for the settings that it names."""

from django.utils.translation import gettext_lazy as _

from leagues.seasons.models import Stage

ACTIONS = {
    "league.created": _("%(who)s created the league."),
    "league.changed": _("%(who)s changed the league's settings."),
    "league.cancelled": _("%(who)s cancelled the league."),
    "league.carried_in": _("Returning characters were seeded by the last season's results."),
    "staff.changed": _("%(who)s changed the role of %(account)s."),
    "staff.offered": _("%(who)s offered %(account)s a role."),
    "staff.offer_ended": _("%(who)s ended the offer of a role to %(account)s."),
    "league.taken_down": _("%(who)s took the league down."),
    "league.restored": _("%(who)s restored the league."),
    "league.masked": _("%(who)s masked something in the league. Its bundle keeps the original."),
    "league.unmasked": _("%(who)s took a mask off."),
    "entry.suspended": _("%(entry)s sits out, since its owner is suspended."),
    "entry.reinstated": _("%(entry)s may play again, since its owner's suspension has ended."),
    "invitation.made": _("%(who)s made invitation %(invitation)s."),
    "invitation.accepted": _("%(who)s accepted invitation %(invitation)s."),
    "invitation.revoked": _("%(who)s revoked invitation %(invitation)s."),
    "player.barred": _("%(who)s barred %(account)s from the league."),
    "player.unbarred": _("%(who)s lifted the bar on %(account)s."),
    "entry.created": _("%(who)s entered %(entry)s."),
    "entry.guest_renamed": _("%(who)s corrected the name of the guest who has %(entry)s."),
    "entry.regrouped": _("%(who)s corrected which entries have the same guest as %(entry)s."),
    "entry.links_made": _("%(who)s made claim links. Guests: %(guests)s."),
    "entry.links_revoked": _("%(who)s revoked claim links. Guests: %(guests)s."),
    "entry.claimed": _("%(who)s claimed %(entry)s, which was a guest's entry."),
    "entry.renamed": _("%(who)s renamed %(entry)s."),
    "entry.withdrawn": _("%(who)s withdrew %(entry)s."),
    "entry.returned": _("%(who)s brought %(entry)s back."),
    "entry.approved": _("%(who)s approved %(entry)s."),
    "entry.rejected": _("%(who)s rejected %(entry)s."),
    "entry.profile_changed": _("%(who)s changed the story or picture of %(entry)s."),
    "entry.profile_removed": _("%(who)s removed the story and picture of %(entry)s."),
    "sheet.submitted": _("%(who)s sealed a sheet of %(entry)s for %(stage)s."),
    "stage.changed": _("%(who)s changed the settings of %(stage)s."),
    "stage.added": _("%(who)s added %(stage)s."),
    "stage.removed": _("%(who)s removed %(stage)s."),
    "stage.voided": _("%(who)s voided the lock of %(stage)s."),
    "matchday.finished": _("%(stage)s finished. Matches played so far: %(played)s."),
    "stage.opened": _("%(stage)s opened."),
    "stage.rechecked": _("The sheets for %(stage)s were checked again, since a change can make one illegal."),
    "stage.corrected": _("A ruling changed the announced result of %(stage)s."),
    "stage.held": _("%(stage)s did not lock at its deadline."),
    "stage.put_off": _("%(stage)s did not lock at its deadline."),
    "stage.lock_refused": _("%(who)s tried to lock %(stage)s, but too few entries could play."),
    "stage.locked": _("%(who)s locked %(stage)s. Entrants: %(lineup)s. Sitting out: %(absent)s."),
    "stage.retried": _("%(who)s had the failed work of %(stage)s tried again. Batches: %(batches)s."),
    "stage.finished": _("%(stage)s finished. Matches played: %(played)s."),
    "stage.fingerprinted": _("The results of %(stage)s got their fingerprint."),
    "stage.repaired": _(
        "%(stage)s was brought in line with a ruling. New matches: %(played)s. Superseded: %(superseded)s."
    ),
    "stage.replayed": _(
        "%(stage)s was played again after a ruling. New matches: %(played)s. Superseded: %(superseded)s."
    ),
    "ruling.made": _("%(who)s made ruling %(number)s on %(stage)s."),
    "reverification.started": _("%(who)s started re-verification %(reverification)s of %(stage)s."),
    "reverification.finished": _("Re-verification %(reverification)s of %(stage)s ended: %(state)s."),
    "webhook.added": _("%(who)s added webhook %(webhook)s."),
    "webhook.changed": _("%(who)s changed webhook %(webhook)s."),
    "webhook.turned_off": _("Webhook %(webhook)s was turned off."),
    "webhook.deleted": _("%(who)s deleted webhook %(webhook)s."),
    "account.changed": _("%(who)s changed the account of %(account)s."),
    "account.masked": _("%(who)s masked the username of %(account)s."),
    "account.unmasked": _("%(who)s took the mask off the username of %(account)s."),
    "account.deleted": _("%(account)s was deleted."),
    "account.reset_link_made": _("The site's operator made a password reset link for %(account)s."),
    "account.reset_link_used": _("The operator's link was used to reset the password of %(account)s."),
}

PUT_OFF = {
    "nothing_changed": _("Nothing had changed since the hill was last played."),
    "deadline_missed": _("The site was not running when the deadline passed."),
    "too_soon_after_a_change": _("A change left too little time to mend sheets."),
    "too_few_entrants": _("Too few entries had a sheet."),
    "match_quota": _("The organiser's quota of matches was used up."),
}
OWN_ACTIONS = {
    ("staff.changed", True): _("%(who)s took up a role."),
    ("staff.changed", False): _("%(who)s left the staff."),
    ("staff.offer_ended", False): _("%(who)s declined the offer of a role."),
}
"""For what someone did to themselves, by whether it gave them a new role."""
DICE = {
    "stated_seed": _("The league's file stated the seed of its dice: %(stated_seed)s"),
    "commitment": _("Commitment to the dice's secret: %(commitment)s"),
    "secret": _("The secret, now revealed: %(secret)s"),
    "seed": _("The stage's seed: %(seed)s"),
}

RULINGS = {
    "disqualify.forfeit": _("%(name)s is disqualified, and forfeits its matches."),
    "disqualify.strike": _("%(name)s is disqualified, and its matches count for nobody."),
    "overrule": _("%(a)s against %(b)s counts as a win for %(winner)s."),
    "overrule.draw": _("%(a)s against %(b)s counts as a draw."),
    "break_tie": _("A tie is broken in this order: %(names)s."),
    "replay": _("The stage is played again under rules version %(rules_version)s."),
    "undo": _("Ruling %(undoes)s is undone."),
}

KINDS = {
    "league": _("League"),
    "stage": _("Stages"),
    "matchday": _("Matchdays"),
    "entry": _("Entries"),
    "sheet": _("Submissions"),
    "ruling": _("Organisers' rulings"),
    "reverification": _("Re-verification"),
    "staff": _("Staff"),
    "invitation": _("Invitations"),
    "player": _("Barred players"),
    "webhook": _("Webhooks"),
    "account": _("Accounts"),
}

# What a record can change that is in no table of settings.
SETTINGS = {
    "duration": _("Time for sheets"),
    "recurrence": _("Recurring deadline"),
    "postponed": _("Postponed matchdays"),
    "hold": _("Why it waits"),
    "is_active": _("Can sign in"),
    "is_superuser": _("Site admin"),
    "role": _("Role"),
    "status": _("Status"),
}

VALUES = {
    "hold": dict(Stage.Hold.choices),
    "role": {"organiser": _("Organiser"), "auditor": _("Auditor")},
    "status": {"pending": _("Awaiting approval"), "approved": _("Approved"), "rejected": _("Rejected")},
}
