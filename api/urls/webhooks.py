from django.urls import include, path

from api.views import webhooks

webhook_routes = [
    path("", webhooks.Webhooks.as_view(), name="webhooks"),
    path("<int:webhook_id>/", webhooks.OneWebhook.as_view(), name="webhook"),
    path("<int:webhook_id>/ping/", webhooks.Ping.as_view(), name="ping-webhook"),
    path("<int:webhook_id>/deliveries/", webhooks.Deliveries.as_view(), name="webhook-deliveries"),
]
urlpatterns = [path("leagues/<slug:slug>/webhooks/", include(webhook_routes))]
