"""Settings under which a test can keep web threads busy for as long as it likes, as long exports do."""

import os
import time
from pathlib import Path

from flipflop.settings import *  # noqa: F403
from leagues.long_requests import Lane, wait_for_turn

MIDDLEWARE = [f"{__name__}.stall", *MIDDLEWARE]  # noqa: F405


def stall(get_response):
    """A request with the header `Stall: NAME` makes that file, and goes on once the test has removed it.

    With `Lane: NAME` too, it first takes its caller's turn in that lane.
    """
    from api.guards import addresses

    def middleware(request):
        if lane := request.headers.get("Lane"):
            addresses.current.set(addresses.address_of(request))
            wait_for_turn(Lane[lane])
        if name := request.headers.get("Stall"):
            file = Path(os.environ["FLIPFLOP_DATA"], name)
            file.touch()
            while file.exists():
                time.sleep(0.02)
        return get_response(request)

    return middleware
