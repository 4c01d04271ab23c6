"""Settings under which a test can keep web threads busy for as long as it likes, as long exports do."""

import os
import time
from pathlib import Path

from flipflop.settings import *  # noqa: F403

MIDDLEWARE = [f"{__name__}.stall", *MIDDLEWARE]  # noqa: F405


def stall(get_response):
    """A request with the header `Stall: NAME` makes that file, and goes on once the test has removed it."""

    def middleware(request):
        if name := request.headers.get("Stall"):
            file = Path(os.environ["FLIPFLOP_DATA"], name)
            file.touch()
            while file.exists():
                time.sleep(0.02)
        return get_response(request)

    return middleware
