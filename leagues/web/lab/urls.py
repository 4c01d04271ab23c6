from django.urls import path

from leagues.web.lab import jobs, starting

urlpatterns = [
    path("lab/", starting.front, name="lab"),
    path("my/lab/gauntlet/", starting.gauntlet, name="lab-gauntlet"),
    path("my/lab/counter/", starting.counter, name="lab-counter"),
    path("my/lab/balance/", starting.balance, name="lab-balance"),
    path("my/lab/jobs/", jobs.jobs, name="lab-jobs"),
    path("my/lab/jobs/<int:job_id>/", jobs.job, name="lab-job"),
    path("my/lab/jobs/<int:job_id>/cancel/", jobs.cancel, name="lab-cancel"),
    path("my/lab/jobs/<int:job_id>/replay/", jobs.replay, name="lab-replay"),
]
