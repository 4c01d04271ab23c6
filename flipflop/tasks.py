"""Every kind of job. Celery finds this module, and so learns to answer their messages."""

from leagues.lab.running import LAB_WORK
from leagues.matches.services.advancing import ADVANCING
from leagues.matches.services.playing import PLAYING
from leagues.matches.services.rating import RATING
from leagues.proof.services import REVERIFYING

for work in (PLAYING, ADVANCING, RATING, REVERIFYING, LAB_WORK):
    work.register()
