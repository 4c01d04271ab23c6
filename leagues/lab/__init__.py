"""The lab: a player's gauntlets, counter searches and balance reports, as jobs."""

QUEUE = "lab"
RUN_JOB = "lab.run_job"
