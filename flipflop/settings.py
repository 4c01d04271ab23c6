"""One set of settings for every way of running, read from the environment (see docs/settings.md)."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from flipflop.data import data_folder, kept_secret, private_file
from flipflop.rates import read_rates

django_stubs_ext.monkeypatch()
env = environ.Env()

DATA_FOLDER = data_folder()
SECRET_KEY = env.str("SECRET_KEY", "") or kept_secret(DATA_FOLDER / "secret-key")
SIGNING_KEY: str = env.str("FLIPFLOP_SIGNING_KEY", "") or kept_secret(DATA_FOLDER / "signing-key")
DEBUG = False  # Debug pages show request bodies and local variables, and so sealed sheets.

# The address

PUBLIC_URL: str = env.str("FLIPFLOP_PUBLIC_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("FLIPFLOP_ALLOWED_HOSTS", default=[])]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind hosts that are not this service's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
PROXIES: int = int(env.str("FLIPFLOP_PROXIES", "") or 0)
RATE_LIMITS = read_rates(env.str("FLIPFLOP_RATE_LIMITS", ""))

# The database

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": private_file(DATA_FOLDER / "flipflop.sqlite3")}
}
_database = DATABASES["default"]
_database |= {"CONN_MAX_AGE": 300, "CONN_HEALTH_CHECKS": True}
if _database["ENGINE"].endswith("sqlite3"):
    # SQLite has no row locks. IMMEDIATE makes each transaction queue for the one write lock at its start.
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL",
    }
else:
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # A machine that vanishes closes no connection. These end the wait for its answers, and its locks.
        "keepalives_idle": 30,
        "keepalives_interval": 10,
        "tcp_user_timeout": 60_000,
        "options": "-c idle_in_transaction_session_timeout=5min -c tcp_keepalives_idle=30"
        " -c tcp_keepalives_interval=10",
        **_database.get("OPTIONS", {}),
    }
    if _password_file := env.str("DATABASE_PASSWORD_FILE", ""):
        _database["PASSWORD"] = Path(_password_file).read_text().strip()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs

REDIS_URL: str = env.str("REDIS_URL", "")
MATCH_QUOTA: int = env.int("FLIPFLOP_MATCH_QUOTA", 20_000_000)
BATCH_SIZE: int = env.int("FLIPFLOP_BATCH_SIZE", 25_000)
BATCH_ATTEMPTS: int = env.int("FLIPFLOP_BATCH_ATTEMPTS", 5)
LEASE_SECONDS: float = env.float("FLIPFLOP_LEASE_SECONDS", 15)
RESEND_SECONDS: float = env.float("FLIPFLOP_RESEND_SECONDS", 10)
SWEEP_SECONDS: float = env.float("FLIPFLOP_SWEEP_SECONDS", 2)
LAB_QUOTA: int = int(env.str("FLIPFLOP_LAB_QUOTA", "") or 50)
LAB_SECONDS: float = float(env.str("FLIPFLOP_LAB_SECONDS", "") or 600)

# Mail and webhooks

HAS_MAIL = bool(env.str("EMAIL_URL", ""))
if HAS_MAIL:
    vars().update(env.email_url_config(env.str("EMAIL_URL")))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or f"flipflop@{_public.hostname or 'localhost'}"
PRIVATE_WEBHOOKS: bool = env.bool("FLIPFLOP_PRIVATE_WEBHOOKS", False)

# Django

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "flipflop.apps.ProjectConfig",
    "leagues.players",
    "leagues.audit",
    "leagues.characters",
    "leagues.seasons",
    "leagues.matches",
    "leagues.proof",
    "leagues.lab",
    "leagues.webhooks",
    "leagues.accounts",
    "leagues.notifications",
    "leagues.web",
    "api.guards",
]
MIDDLEWARE = [
    "flipflop.middleware.public_address",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "flipflop.middleware.private_by_default",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "leagues.web.middleware.RefusalPages",
    "api.guards.middleware.RateLimits",
]
APPEND_SLASH = False  # Its redirect would drop the body of a POST; the 404 says what is missing instead.
ROOT_URLCONF = "flipflop.urls"
WSGI_APPLICATION = "flipflop.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "leagues.web.forms.Renderer"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "style-src-attr": ["'unsafe-inline'"],  # The lengths of bars, and the like.
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # Serves from the installed packages, so there is no collectstatic step.

AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["api.guards.sign_in.LimitedBackend"]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "my-leagues"
LOGOUT_REDIRECT_URL = "home"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [Path(__file__).with_name("locale")]
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PARSER_CLASSES": [
        "api.parsers.JsonParser",
        "api.parsers.YamlParser",
        "api.parsers.FormParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "api.pagination.CursorPage",
    "DEFAULT_SCHEMA_CLASS": "api.schema.Schema",
    "EXCEPTION_HANDLER": "api.problems.handle",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Flip-Flop League",
    "VERSION": "1",
    "DESCRIPTION": "Leagues with sealed sheets and results that anyone can prove. Sign up at `players/`,"
    " get a token from `tokens/`, and send it as `Authorization: Token …`. Lists are `{next, results}`,"
    " and errors are RFC 9457 problems.",
    "COMPONENT_SPLIT_REQUEST": True,
    "TAGS": [
        {"name": name}
        for name in (
            "Accounts",
            "Library",
            "Leagues",
            "Entries",
            "Stages",
            "Results",
            "Proof",
            "Lab",
            "Webhooks",
        )
    ],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    # Swagger UI would otherwise send the schema's address to its makers' validator.
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "filter": True, "validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"structured": {"()": "flipflop.logs.formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "structured"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "leagues": {"level": env.str("FLIPFLOP_LOG_LEVEL", "").upper() or "WARNING"},
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # A refused request is the client's news, not the operator's.
        "waitress.queue": {"level": "ERROR"},
    },
}
