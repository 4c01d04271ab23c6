from collections.abc import Iterable

from django.urls import URLPattern, URLResolver, include, path, re_path

from api.views import (
    accounts,
    careers,
    characters,
    entries,
    exports,
    guests,
    hill,
    lab,
    leagues,
    moderation,
    people,
    profiles,
    proof,
    results,
    schema,
    stages,
    webhooks,
)
from leagues.exports.files import LEAGUE_FILES, LOG_FILE, STAGE_FILES

Routes = list[URLPattern | URLResolver]


def _exports(scope: str, view: type[exports.Export], files: Iterable[str]) -> list[URLPattern]:
    return [path(f"exports/{file}", view.of(file, scope), name=f"export-{scope}-{file}") for file in files]


lab_routes = [
    path("", lab.LabQuota.as_view()),
    path("gauntlet/", lab.Gauntlets.as_view()),
    path("counter/", lab.Counters.as_view()),
    path("balance/", lab.Balances.as_view()),
    path("jobs/", lab.Jobs.as_view()),
    path("jobs/<int:job_id>/", lab.OneJob.as_view()),
    path("jobs/<int:job_id>/cancel/", lab.CancelJob.as_view()),
    path("jobs/<int:job_id>/log/", lab.JobLog.as_view()),
]
my_routes: Routes = [
    path("", accounts.Me.as_view()),
    path("password/", accounts.MyPassword.as_view()),
    path("email/", accounts.MyEmail.as_view()),
    path("notifications/", accounts.MyNotifications.as_view()),
    path("page/", careers.MyPage.as_view()),
    path("export/", accounts.MyExport.as_view(), name="export-account"),
    path("delete/", accounts.DeleteMe.as_view()),
    path("tokens/", accounts.MyTokens.as_view()),
    path("tokens/<int:token_id>/", accounts.MyToken.as_view()),
    path("characters/", characters.MyCharacters.as_view()),
    path("characters/<int:character_id>/", characters.MyCharacter.as_view()),
    path(
        "characters/<int:character_id>/picture/",
        profiles.CharacterPicture.as_view(),
        name="character-picture",
    ),
    path("entries/", entries.MyEntries.as_view()),
    path("invitations/", people.AcceptInvitation.as_view()),
    path("offers/", people.MyOffers.as_view()),
    path("offers/<int:offer_id>/", people.MyOffer.as_view()),
    path("offers/<int:offer_id>/accept/", people.AcceptOffer.as_view()),
    path("notices/", moderation.MyNotices.as_view()),
    path("claims/", guests.Claims.as_view()),
    path("lab/", include(lab_routes)),
]
entry_routes = [
    path("", entries.OneEntry.as_view()),
    path("approve/", entries.Approve.as_view()),
    path("reject/", entries.Reject.as_view()),
    path("rename-guest/", entries.RenameGuest.as_view()),
    path("sheet/", entries.EntrySheet.as_view(), name="sealed-sheet"),
    path("usage/", entries.EntryUsage.as_view()),
    path("submissions/", proof.Submissions.as_view()),
    path("story/", profiles.EntryStory.as_view()),
    path("picture/", profiles.EntryPicture.as_view(), name="entry-picture"),
    path("remove-profile/", profiles.RemoveProfile.as_view()),
]
stage_routes = [
    path("", stages.OneStage.as_view()),
    path("readiness/", stages.Readiness.as_view()),
    path("lock/", stages.Lock.as_view()),
    path("postpone/", stages.Postpone.as_view()),
    path("void/", stages.Void.as_view()),
    path("matchdays/", stages.Matchdays.as_view()),
    path("fixtures/", results.StageFixtures.as_view()),
    path("lineup/", stages.Lineup.as_view()),
    path("absences/", stages.Absences.as_view()),
    path("batches/", stages.Batches.as_view()),
    path("retry/", stages.Retry.as_view()),
    path("matches/", results.Matches.as_view()),
    path("byes/", results.Byes.as_view()),
    path("standings/", results.Standings.as_view()),
    path("standings/<int:entry_id>/", results.OneStanding.as_view()),
    path("statistics/", results.Statistics.as_view()),
    path("rulings/", results.Rulings.as_view()),
    path("bundle/", proof.RepeatBundle.as_view(), name="api-repeat-bundle"),
    path("flags/", proof.Flags.as_view()),
    path("reverifications/", proof.Reverifications.as_view()),
    path("reverifications/<int:reverification_id>/", proof.OneReverification.as_view()),
    *_exports("stage", exports.StageExport, STAGE_FILES),
]
webhook_routes = [
    path("", webhooks.Webhooks.as_view()),
    path("<int:webhook_id>/", webhooks.OneWebhook.as_view()),
    path("<int:webhook_id>/ping/", webhooks.Ping.as_view()),
    path("<int:webhook_id>/deliveries/", webhooks.Deliveries.as_view()),
]
league_routes: Routes = [
    path("", leagues.OneLeague.as_view()),
    path("copy/", leagues.Copy.as_view()),
    path("series/", leagues.Series.as_view()),
    path("series/all-time/", leagues.AllTime.as_view()),
    path("hill/", hill.Hill.as_view()),
    path("hill/repeats/", hill.Repeats.as_view()),
    path("cancel/", leagues.Cancel.as_view()),
    path("staff/", people.StaffList.as_view()),
    re_path(r"^staff/(?P<username>[\w.@+-]+)/$", people.StaffMember.as_view()),
    path("offers/", people.Offers.as_view()),
    path("masks/", moderation.Masks.as_view()),
    path("masks/<int:action_id>/undo/", moderation.Unmask.as_view()),
    path("invitations/", people.Invitations.as_view()),
    path("invitations/<int:invitation_id>/", people.OneInvitation.as_view()),
    path("bars/", people.Bars.as_view()),
    re_path(r"^bars/(?P<username>[\w.@+-]+)/$", people.OneBar.as_view()),
    path("entries/", entries.Entries.as_view()),
    path("entries/<int:entry_id>/", include(entry_routes)),
    path("roster/", guests.Roster.as_view()),
    path("claim-links/", guests.ClaimLinks.as_view()),
    path("stages/", stages.Stages.as_view()),
    path("stages/<int:number>/", include(stage_routes)),
    path("matches/", results.LeagueMatches.as_view()),
    path("standings/", results.Overall.as_view()),
    path("audit/", proof.Trail.as_view(), name="api-trail"),
    path("head/", proof.Head.as_view(), name="api-head"),
    path("bundle/", proof.Bundle.as_view(), name="api-bundle"),
    path("webhooks/", include(webhook_routes)),
    *_exports("league", exports.LeagueExport, LEAGUE_FILES),
]
match_routes = [
    path("", results.OneMatch.as_view()),
    path("log/", results.MatchLog.as_view()),
    *_exports("match", exports.LogExport, [LOG_FILE]),
]
_PLAYER = r"^players/(?P<username>[\w.@+-]+)"
moderation_routes = [
    path("leagues/<slug:slug>/take-down/", moderation.TakeDown.as_view()),
    path("leagues/<slug:slug>/restore/", moderation.Restore.as_view()),
    path("leagues/<slug:slug>/feature/", moderation.Feature.as_view()),
    path("leagues/<slug:slug>/approve/", moderation.ApproveLeague.as_view()),
    path("leagues/<slug:slug>/hand-on/", moderation.HandOn.as_view()),
    re_path(f"{_PLAYER}/suspend/$", moderation.Suspend.as_view()),
    re_path(f"{_PLAYER}/reinstate/$", moderation.Reinstate.as_view()),
    re_path(f"{_PLAYER}/mask/$", moderation.MaskUsername.as_view()),
    re_path(f"{_PLAYER}/approve/$", moderation.ApprovePlayer.as_view()),
    path("invitations/", moderation.Invitations.as_view()),
    path("reports/", moderation.Reports.as_view()),
    path("reports/<int:report_id>/dismiss/", moderation.Dismiss.as_view()),
    path("actions/", moderation.Actions.as_view()),
    path("actions/<int:action_id>/undo/", moderation.Undo.as_view()),
]
urlpatterns = [
    path("players/", accounts.Players.as_view()),
    re_path(f"{_PLAYER}/$", careers.OnePlayer.as_view()),
    re_path(f"{_PLAYER}/finishes/$", careers.Finishes.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("password-resets/", accounts.PasswordResets.as_view()),
    path("password-resets/complete/", accounts.CompleteReset.as_view()),
    path("me/", include(my_routes)),
    path("leagues/", leagues.Leagues.as_view()),
    path("leagues/<slug:slug>/", include(league_routes)),
    path("matches/<int:match_id>/", include(match_routes)),
    path("moderation/", include(moderation_routes)),
    path("signing-key/", proof.SigningKey.as_view()),
    path("schema/", schema.Document.as_view(), name="schema"),
    path("docs/", schema.Browser.as_view(), name="api-docs"),
]
