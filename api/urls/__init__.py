from api.urls import accounts, auditing, claims, core, exports, profiles, proof, rosters, webhooks

urlpatterns = [
    *core.urlpatterns,
    *claims.urlpatterns,
    *profiles.urlpatterns,
    *exports.urlpatterns,
    *proof.urlpatterns,
    *rosters.urlpatterns,
    *auditing.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
