"""Waiting on conditions, and finding ports."""

import secrets
import socket
import time

PATIENCE = 120  # Seconds. It only bounds a failure, so it is generous to a busy machine.


def wait_for(condition, what, *, seconds=PATIENCE):
    """Poll until `condition()` is truthy, and return its value."""
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise AssertionError(f"Waited {seconds} s for {what}.")
        time.sleep(0.05)
    return value


def free_port():
    """From below the range that outgoing connections use, so that it is still free for a restart."""
    for _attempt in range(100):
        port = 20000 + secrets.randbelow(12000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port
    raise AssertionError("Found no free port.")
