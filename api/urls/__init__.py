from api.urls import accounts, auditing, claims, core, exports, lab, profiles, proof, rosters, webhooks

urlpatterns = [
    *core.urlpatterns,
    *claims.urlpatterns,
    *profiles.urlpatterns,
    *exports.urlpatterns,
    *proof.urlpatterns,
    *rosters.urlpatterns,
    *auditing.urlpatterns,
    *lab.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
