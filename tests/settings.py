"""The real settings, with a throwaway data folder. DATABASE_URL and REDIS_URL apply as they do in use."""

import os
import tempfile
from secrets import token_urlsafe

_data = tempfile.TemporaryDirectory(prefix="flipflop-tests-")
os.environ["FLIPFLOP_DATA"] = os.environ["FLIPFLOP_CONFIG"] = _data.name
os.environ["SECRET_KEY"], os.environ["FLIPFLOP_SIGNING_KEY"] = token_urlsafe(48), token_urlsafe(48)
os.environ["LANGUAGE"] = "C"  # The commands speak the language of whoever runs them.

from flipflop.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # Argon2 is slow on purpose.
WHITENOISE_AUTOREFRESH = True  # Else each test client scans every static file.
