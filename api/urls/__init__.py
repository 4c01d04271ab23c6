from api.urls import accounts, auditing, core, proof, webhooks

urlpatterns = [
    *core.urlpatterns,
    *proof.urlpatterns,
    *auditing.urlpatterns,
    *accounts.urlpatterns,
    *webhooks.urlpatterns,
]
