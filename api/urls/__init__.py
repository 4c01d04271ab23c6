from api.urls import accounts, auditing, claims, core, profiles, proof, webhooks

urlpatterns = [
    *core.urlpatterns,
    *claims.urlpatterns,
    *profiles.urlpatterns,
    *proof.urlpatterns,
    *auditing.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
