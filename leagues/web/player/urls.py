from django.contrib.auth.views import LogoutView
from django.urls import path

from leagues.web.pages import page
from leagues.web.player import entries, inbox, leagues, library, submitting
from leagues.web.player.account import providers, settings, signing_in, two_factor
from leagues.web.player.lab import jobs, new_jobs
from leagues.web.player.workshop import pages

urlpatterns = [
    path("workshop/", pages.workshop, name="workshop"),
    path("workshop/spar/", pages.spar, name="spar"),
]


urlpatterns += [
    path("lab/", new_jobs.front, name="lab"),
    path("my/lab/gauntlet/", new_jobs.gauntlet, name="lab-gauntlet"),
    path("my/lab/counter/", new_jobs.counter, name="lab-counter"),
    path("my/lab/balance/", new_jobs.balance, name="lab-balance"),
    path("my/lab/jobs/", jobs.jobs, name="lab-jobs"),
    path("my/lab/jobs/<int:job_id>/", jobs.job, name="lab-job"),
    path("my/lab/jobs/<int:job_id>/cancel/", jobs.cancel, name="lab-cancel"),
    path("my/lab/jobs/<int:job_id>/replay/", jobs.replay, name="lab-replay"),
]


_ENTRY = "my/leagues/<slug:slug>/entries/<int:entry_id>"

urlpatterns += [
    path("my/leagues/", leagues.my_leagues, name="my-leagues"),
    path("my/inbox/", inbox.inbox, name="inbox"),
    path("my/calendar/", inbox.calendar, name="calendar"),
    path("claim/", leagues.claim_entries, name="claim"),
    path("my/offers/<int:offer_id>/", leagues.answer, name="answer-offer"),
    path("my/invitations/", leagues.accept, name="accept-invitation"),
    path("my/leagues/<slug:slug>/enter/", submitting.enter_league, name="enter"),
    path(f"{_ENTRY}/", entries.my_entry, name="my-entry"),
    path(f"{_ENTRY}/outlook/", entries.outlook, name="entry-outlook"),
    path(f"{_ENTRY}/sheet/", submitting.replace_sheet, name="replace-sheet"),
    path(f"{_ENTRY}/between-stages/", entries.level_up, name="level-up"),
    path(f"{_ENTRY}/profile/", entries.edit_profile, name="entry-profile"),
    path(f"{_ENTRY}/withdraw/", entries.withdraw_entry, name="withdraw"),
    path(
        "leagues/<slug:slug>/console/entries/<int:entry_id>/remove-profile/",
        entries.take_profile_down,
        name="remove-profile",
    ),
    path("my/library/", library.characters, name="library"),
    path("my/library/save/", library.save, name="save-character"),
    path("my/library/<int:character_id>/", library.character, name="character"),
    path("my/library/<int:character_id>/delete/", library.delete, name="delete-character"),
]


urlpatterns += [
    path("sign-in/", signing_in.SignIn.as_page(), name="account_login"),
    path("sign-in/code/", signing_in.SecondFactor.as_page(), name="mfa_authenticate"),
    path("sign-in/with/<slug:provider_id>/", providers.leave_for, name="provider"),
    path("sign-in/with/discord/callback/", providers.come_back, name="discord_callback"),
    path("sign-in/with/<slug:provider_id>/callback/", providers.come_back, name="openid_connect_callback"),
    path("sign-up/", signing_in.SignUp.as_page(post="sign_up"), name="account_signup"),
    path("sign-up/with-provider/", providers.SignUp.as_page(post="sign_up"), name="socialaccount_signup"),
    path("sign-out/", page("POST")(LogoutView.as_view()), name="sign-out"),
    path(
        "forgotten-password/",
        signing_in.Forgotten.as_page(post="password_reset"),
        name="account_reset_password",
    ),
    path("first-admin/<str:key>/", signing_in.first_admin, name="first-admin"),
    path(
        "reset-password/<str:key>/",
        signing_in.Reset.as_page(post="password_reset"),
        name="reset-password",
    ),
    path(
        "confirm-email/<str:key>/",
        signing_in.ConfirmAddress.as_page(post="password_reset"),
        name="account_confirm_email",
    ),
    path("unsubscribe/<str:key>/", settings.unsubscribe_page, name="unsubscribe"),
    path("my/account/", settings.account, name="account"),
    path("my/account/email/", settings.change_email, name="account-email"),
    path("my/account/email/confirmation/", settings.confirm_email, name="account-confirmation"),
    path("my/account/providers/unlink/", providers.unlink, name="account-unlink"),
    path("my/account/two-factor/", two_factor.turn_on, name="mfa_activate_totp"),
    path("my/account/two-factor/off/", two_factor.turn_off, name="mfa_deactivate_totp"),
    path("my/account/two-factor/codes/", two_factor.codes, name="mfa_view_recovery_codes"),
    path("my/account/two-factor/codes/new/", two_factor.new_codes, name="mfa_generate_recovery_codes"),
    path("my/account/notifications/", settings.choose_news, name="account-news"),
    path("my/account/page/", settings.choose_page, name="account-page"),
    path("my/account/password/", settings.change_password, name="account-password"),
    path("my/account/tokens/", settings.make_token, name="account-tokens"),
    path("my/account/tokens/<int:token_id>/revoke/", settings.revoke_token, name="account-revoke"),
    path("my/account/delete/", settings.delete_account, name="account-delete"),
]
