"""Every kind of job. Celery finds this module, and so learns to answer their messages."""

from leagues.lab.running import LAB_WORK
from leagues.matches.services.finish import RATING
from leagues.matches.services.play import ADVANCING, PLAYING
from leagues.matches.services.ruling_jobs import LONG_RULING, RULING
from leagues.proof.services import LONG_REVERIFYING, REVERIFYING

for work in (PLAYING, ADVANCING, RATING, RULING, LONG_RULING, REVERIFYING, LONG_REVERIFYING, LAB_WORK):
    work.register()
