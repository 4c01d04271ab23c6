"""Runs a command with DATABASE_URL and REDIS_URL set to a throwaway PostgreSQL and Redis.

python -m tests.processes.with_services COMMAND...
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.processes.harness import Stack


def main(command):
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the servers are stopped then too.
    with tempfile.TemporaryDirectory(prefix="flipflop-services-") as folder, Stack(Path(folder)) as stack:
        urls = {"DATABASE_URL": stack.postgres().url, "REDIS_URL": stack.redis().url}
        with subprocess.Popen(command, env=os.environ | urls | {"DATABASE_PASSWORD_FILE": ""}) as process:
            try:
                return process.wait()
            except KeyboardInterrupt:
                process.send_signal(signal.SIGINT)  # pytest then ends the processes of its own tests.
                return process.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
