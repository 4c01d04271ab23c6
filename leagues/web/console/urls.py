from django.urls import include, path

from leagues.web.console import claim_links, entries, founding, league, people, rulings, stages, webhooks

_console = [
    path("", league.front, name="console"),
    path("settings/", league.settings, name="league-settings"),
    path("copy/", league.copy, name="copy-league"),
    path("cancel/", league.cancel, name="cancel-league"),
    path("stages/<int:number>/", stages.edit, name="edit-stage"),
    path("stages/<int:number>/readiness/", stages.readiness, name="readiness"),
    path("stages/<int:number>/lock/", stages.lock, name="lock-stage"),
    path("stages/<int:number>/work/", stages.work, name="stage-work"),
    path("stages/<int:number>/rulings/", rulings.rulings, name="console-rulings"),
    path("stages/<int:number>/rulings/new/", rulings.preview, name="new-ruling"),
    path("stages/<int:number>/rulings/apply/", rulings.apply, name="apply-ruling"),
    path("entries/", entries.entries, name="console-entries"),
    path("entries/approve/", entries.approve_shown, name="approve-entries"),
    path("entries/guest/", entries.seal_guest, name="add-guest"),
    path("entries/guest/check/", entries.check_guest, name="check-guest"),
    path("entries/<int:entry_id>/approve/", entries.approve, name="approve-entry"),
    path("entries/<int:entry_id>/reject/", entries.reject, name="reject-entry"),
    path("entries/<int:entry_id>/withdraw/", entries.withdraw_guest, name="withdraw-guest"),
    path("entries/<int:entry_id>/sheet/", entries.seal_guest, name="guest-sheet"),
    path("entries/<int:entry_id>/sheet/check/", entries.check_guest, name="check-guest-sheet"),
    path("claim-links/", claim_links.claim_links, name="claim-links"),
    path("invitations/", people.invitations, name="invitations"),
    path("invitations/<int:invitation_id>/revoke/", people.revoke, name="revoke-invitation"),
    path("staff/", people.staff, name="staff"),
    path("staff/<str:username>/remove/", people.dismiss, name="dismiss-staff"),
    path("webhooks/", webhooks.webhooks, name="webhooks"),
    path("webhooks/<int:webhook_id>/", webhooks.webhook, name="webhook"),
    path("webhooks/<int:webhook_id>/ping/", webhooks.ping, name="ping-webhook"),
    path("webhooks/<int:webhook_id>/delete/", webhooks.delete, name="delete-webhook"),
]
urlpatterns = [
    path("my/new-league/", founding.new_league, name="new-league"),
    path("my/new-league/slug/", founding.suggested_slug, name="suggested-slug"),
    path("leagues/<slug:slug>/console/", include(_console)),
]
