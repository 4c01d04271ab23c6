from api.urls import accounts, auditing, core, profiles, proof, webhooks

urlpatterns = [
    *core.urlpatterns,
    *profiles.urlpatterns,
    *proof.urlpatterns,
    *auditing.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
