#!/usr/bin/env python
"""Django's commands; the same as `flipflop manage`."""

import sys

from flipflop.boot import manage

if __name__ == "__main__":
    manage(sys.argv[1:])
