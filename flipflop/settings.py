"""One set of settings for every way of running, read from the environment (see docs/operating.md)."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ

from flipflop import databases, env
from flipflop.data import data_folder, stored_secret
from flipflop.rates import read_rates

django_stubs_ext.monkeypatch()

DATA_FOLDER = data_folder()
# A key that is missing stays empty until `flipflop.keys` has asked the database whether to make one.
SECRET_KEY = env.text("SECRET_KEY") or stored_secret(DATA_FOLDER / "secret-key")
SIGNING_KEY = env.text("FLIPFLOP_SIGNING_KEY") or stored_secret(DATA_FOLDER / "signing-key")
DEBUG = False  # Debug pages show request bodies and local variables, and so sealed sheets.

# The address

PUBLIC_URL = env.public_url()
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.words("FLIPFLOP_ALLOWED_HOSTS")]
if _public.hostname:
    ALLOWED_HOSTS.append(f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname)
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains, and preloading, would bind hosts that are not this service's.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
DATA_UPLOAD_MAX_NUMBER_FIELDS = 1500  # The form for a new league of the most stages.
DATA_UPLOAD_MAX_MEMORY_SIZE = 256 * 1024
METRICS_TOKEN = env.text("FLIPFLOP_METRICS_TOKEN")
PROXIES = env.whole("FLIPFLOP_PROXIES", 0)
RATE_LIMITS = read_rates(env.text("FLIPFLOP_RATE_LIMITS"))

SIGN_UP = env.choice("FLIPFLOP_SIGN_UP", ["anyone", "invitation", "nobody"], "anyone")
FOUNDERS = env.choice("FLIPFLOP_FOUNDERS", ["anyone", "approved"], "anyone")
ADMIN_TWO_FACTOR = env.choice("FLIPFLOP_ADMIN_TWO_FACTOR", ["optional", "required"], "optional")

# The database

if _url := env.url("DATABASE_URL", ["postgres", "postgresql"]):
    DATABASES = {"default": databases.postgres(_url, env.file_text("DATABASE_PASSWORD_FILE"))}
else:
    DATABASES = {"default": databases.sqlite(DATA_FOLDER / "flipflop.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs

REDIS_URL = env.url("REDIS_URL", ["redis", "rediss", "redis+socket"])
MATCH_QUOTA = env.whole("FLIPFLOP_MATCH_QUOTA", 20_000_000)
BATCH_SIZE = env.whole("FLIPFLOP_BATCH_SIZE", 25_000, least=1)
BATCH_ATTEMPTS = env.whole("FLIPFLOP_BATCH_ATTEMPTS", 5, least=1, most=20)
LEASE_SECONDS = env.seconds("FLIPFLOP_LEASE_SECONDS", 15)
RESEND_SECONDS = env.seconds("FLIPFLOP_RESEND_SECONDS", 10)
SWEEP_SECONDS = env.seconds("FLIPFLOP_SWEEP_SECONDS", 2)
LAB_QUOTA = env.whole("FLIPFLOP_LAB_QUOTA", 50)
LAB_SECONDS = env.seconds("FLIPFLOP_LAB_SECONDS", 600)

# Mail and webhooks

# Not `smtps`, which django-environ reads as STARTTLS and most people as TLS from the start.
_mail_url = env.url("EMAIL_URL", ["smtp+tls", "smtp+ssl", "smtp"])
HAS_MAIL = bool(_mail_url)
if HAS_MAIL:
    vars().update(environ.Env.email_url_config(_mail_url))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.text("EMAIL_FROM", f"flipflop@{_public.hostname or 'localhost'}")
PRIVATE_WEBHOOKS = env.choice("FLIPFLOP_PRIVATE_WEBHOOKS", ["true", "false"], "false") == "true"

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
    "leagues.moderation",
    "leagues.notifications",
    "leagues.web",
    "api.guards",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "allauth.socialaccount.providers.openid_connect",
]
MIDDLEWARE = [
    "flipflop.middleware.public_address",
    "django.middleware.security.SecurityMiddleware",
    "flipflop.middleware.compress_what_is_public",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "flipflop.metrics.count_requests",
    "flipflop.middleware.private_by_default",
    "flipflop.middleware.readable_from_any_origin",
    "csp.middleware.CSPMiddleware",
    "api.guards.resent_forms.ReplayForms",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "flipflop.middleware.no_nul_in_path",
    "flipflop.middleware.NumbersInRange",
    "django_htmx.middleware.HtmxMiddleware",
    "leagues.web.middleware.RefusalPages",
    "api.guards.middleware.RateLimits",
    "api.guards.resent_forms.TakeFormKeys",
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
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "my-leagues"
LOGOUT_REDIRECT_URL = "home"

# django-allauth

ACCOUNT_ADAPTER = "flipflop.adapters.AccountAdapter"
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "email"]
ACCOUNT_UNIQUE_EMAIL = False  # A family may share one.
ACCOUNT_USER_MODEL_EMAIL_FIELD = None  # Its migration would lower-case addresses that links are signed over.
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False  # Signing in again is how a player proves themselves afresh.
ACCOUNT_RATE_LIMITS = False  # api.guards has the limits.
ACCOUNT_FORMS = {"user_token": "leagues.accounts.resets.ResetKeyForm"}
MFA_ADAPTER = "flipflop.adapters.SecondFactorAdapter"
MFA_FORMS = {"authenticate": "api.guards.sign_in.LimitedCodeForm"}
MFA_ALLOW_UNVERIFIED_EMAIL = True  # An address is optional here, and no account depends on one.
MFA_TOTP_ISSUER = "Flip-Flop League"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "flipflop.adapters.ProviderAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False  # Everyone chooses the name that others will see.
SOCIALACCOUNT_QUERY_EMAIL = True
SOCIALACCOUNT_PROVIDERS = {
    "discord": {"APPS": env.provider("DISCORD"), "SCOPE": ["identify", "email"]},
    "openid_connect": {
        "APPS": env.provider("OIDC", has_server=True),
        "OAUTH_PKCE_ENABLED": True,
        "provider_class": "flipflop.adapters.OpenIDProvider",
    },
}

# Caches

CACHE_MEGABYTES = env.whole("FLIPFLOP_CACHE_MEGABYTES", 48, most=10_000)
CACHE_URL = REDIS_URL.replace("redis+socket:", "unix:", 1).replace("virtual_host=", "db=")
CACHE_TIMEOUTS = {"socket_timeout": 0.25, "socket_connect_timeout": 0.25}
_replies = {"KEY_PREFIX": "flipflop-reply", "TIMEOUT": 3600}
CACHES: dict[str, dict[str, object]] = {
    # In the database, so that a second factor's code that one process has taken is refused by every other.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "guards_cache",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    },
    # `leagues.web.caching.store` bounds these two.
    "local_replies": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 1_000_000},
        **_replies,
    },
}
if CACHE_URL:
    CACHES["replies"] = {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": [CACHE_URL],
        "OPTIONS": {"serializer": "leagues.web.caching.store.Unchanged", **CACHE_TIMEOUTS},
        **_replies,
    }

# Language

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
    " and errors are RFC 9457 problems. Bodies may also be YAML or a form. A later release may add keys and"
    " enum values.",
    "APPEND_COMPONENTS": {
        "securitySchemes": {"calendarKey": {"type": "apiKey", "in": "query", "name": "key"}}
    },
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
            "Exports",
            "Proof",
            "Lab",
            "Webhooks",
            "Moderation",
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
        "leagues": {
            "level": env.choice("FLIPFLOP_LOG_LEVEL", ["DEBUG", "INFO", "WARNING", "ERROR"], "WARNING")
        },
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # A refused request is the client's news, not the operator's.
    },
}
