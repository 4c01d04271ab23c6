#!/usr/bin/env python
"""Django's commands; the same as `flipflop manage`."""

import sys

from engine.text.remarks import InputError
from flipflop.boot import manage

if __name__ == "__main__":
    try:
        manage(sys.argv[1:])
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
