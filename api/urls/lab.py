from django.urls import path

from api.views import lab

urlpatterns = [
    path("me/lab/", lab.LabQuota.as_view()),
    path("me/lab/gauntlet/", lab.Gauntlets.as_view()),
    path("me/lab/counter/", lab.Counters.as_view()),
    path("me/lab/balance/", lab.Balances.as_view()),
    path("me/lab/jobs/", lab.Jobs.as_view()),
    path("me/lab/jobs/<int:job_id>/", lab.OneJob.as_view()),
    path("me/lab/jobs/<int:job_id>/cancel/", lab.CancelJob.as_view()),
    path("me/lab/jobs/<int:job_id>/log/", lab.JobLog.as_view()),
]
