from django.contrib import admin
from django.urls import include, path
from django.utils.translation import gettext_lazy as _

from flipflop.health import healthz
from flipflop.metrics import metrics
from leagues.web.player.account.signing_in import admin_sign_in

admin.site.site_header = admin.site.site_title = _("Flip-Flop League")

urlpatterns = [
    path("api/v1/", include("api.urls")),
    path("admin/login/", admin_sign_in),
    path("admin/", admin.site.urls),
    path("healthz", healthz),
    path("metrics", metrics),
    path("", include("leagues.web.urls")),
]
handler400 = "api.problems.bad_request"
handler404 = "api.problems.not_found"
handler500 = "api.problems.server_error"
