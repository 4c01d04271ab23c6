from django.urls import path

from leagues.web.lab import jobs, new_jobs

urlpatterns = [
    path("lab/", new_jobs.front, name="lab"),
    path("my/lab/gauntlet/", new_jobs.gauntlet, name="lab-gauntlet"),
    path("my/lab/counter/", new_jobs.counter, name="lab-counter"),
    path("my/lab/balance/", new_jobs.balance, name="lab-balance"),
    path("my/lab/jobs/", jobs.jobs, name="lab-jobs"),
    path("my/lab/jobs/<int:job_id>/", jobs.job, name="lab-job"),
    path("my/lab/jobs/<int:job_id>/cancel/", jobs.cancel, name="lab-cancel"),
    path("my/lab/jobs/<int:job_id>/replay/", jobs.replay, name="lab-replay"),
]
