from api.urls import accounts, auditing, claims, core, profiles, proof, rosters, webhooks

urlpatterns = [
    *core.urlpatterns,
    *claims.urlpatterns,
    *profiles.urlpatterns,
    *proof.urlpatterns,
    *rosters.urlpatterns,
    *auditing.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
