# `docker compose up` needs no preparation; see docs/hosting.md.

x-flipflop: &flipflop
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://flipflop@postgres:5432/flipflop
    DATABASE_PASSWORD_FILE: /secrets/database-password
    REDIS_URL: redis://redis:6379/0
    FLIPFLOP_DATA: /data
    FLIPFLOP_PUBLIC_URL: ${FLIPFLOP_PUBLIC_URL:-}
    FLIPFLOP_PROXIES: ${FLIPFLOP_PROXIES:-}
    FLIPFLOP_RATE_LIMITS: ${FLIPFLOP_RATE_LIMITS:-}
    FLIPFLOP_SIGN_UP: ${FLIPFLOP_SIGN_UP:-}
    FLIPFLOP_FOUNDERS: ${FLIPFLOP_FOUNDERS:-}
    FLIPFLOP_ADMIN_TWO_FACTOR: ${FLIPFLOP_ADMIN_TWO_FACTOR:-}
    FLIPFLOP_DISCORD_CLIENT_ID: ${FLIPFLOP_DISCORD_CLIENT_ID:-}
    FLIPFLOP_DISCORD_CLIENT_SECRET: ${FLIPFLOP_DISCORD_CLIENT_SECRET:-}
    FLIPFLOP_OIDC_URL: ${FLIPFLOP_OIDC_URL:-}
    FLIPFLOP_OIDC_CLIENT_ID: ${FLIPFLOP_OIDC_CLIENT_ID:-}
    FLIPFLOP_OIDC_CLIENT_SECRET: ${FLIPFLOP_OIDC_CLIENT_SECRET:-}
    FLIPFLOP_OIDC_NAME: ${FLIPFLOP_OIDC_NAME:-}
    FLIPFLOP_METRICS_TOKEN: ${FLIPFLOP_METRICS_TOKEN:-}
    EMAIL_URL: ${EMAIL_URL:-}
    EMAIL_FROM: ${EMAIL_FROM:-}
    FLIPFLOP_PRIVATE_WEBHOOKS: ${FLIPFLOP_PRIVATE_WEBHOOKS:-false}
    FLIPFLOP_CACHE_MEGABYTES: ${FLIPFLOP_CACHE_MEGABYTES:-}
    FLIPFLOP_LAB_QUOTA: ${FLIPFLOP_LAB_QUOTA:-}
    FLIPFLOP_LAB_SECONDS: ${FLIPFLOP_LAB_SECONDS:-}
    FLIPFLOP_LOG_LEVEL: ${FLIPFLOP_LOG_LEVEL:-}
  volumes:
    - data:/data
    - secrets:/secrets:ro
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-checked: &checked
  interval: 10s
  timeout: 10s
  retries: 3
  start_period: 60s

services:
  password:
    build: .
    command:
      - python
      - -c
      - import pathlib, flipflop.data; flipflop.data.kept_secret(pathlib.Path("/secrets/database-password"))
    volumes:
      - secrets:/secrets

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: flipflop
      POSTGRES_DB: flipflop
      POSTGRES_PASSWORD_FILE: /secrets/database-password
    volumes:
      - database:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      password: {condition: service_completed_successfully}
    healthcheck:
      <<: *checked
      # Over TCP, since the image's set-up server answers on the socket before the database exists.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, flipflop]

  redis:
    image: redis:7
    restart: unless-stopped
    # It only wakes workers, and the scheduler resends whatever it loses, so it keeps nothing.
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, "", --appendonly, "no"]
    healthcheck:
      <<: *checked
      test: [CMD, redis-cli, -e, -p, "6379", ping]

  migrate:
    <<: *flipflop
    restart: "no"
    command: [flipflop, manage, migrate, --no-input]
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *flipflop
    command: [flipflop, serve, --host, 0.0.0.0, --port, "${PORT:-8000}", --no-sweep]
    # It answers the sheets that have arrived before it stops.
    stop_grace_period: 40s
    ports:
      - 127.0.0.1:${PORT:-8000}:${PORT:-8000}
    healthcheck:
      <<: *checked
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:${PORT:-8000}/healthz", timeout=8)

  worker:
    <<: *flipflop
    command: [flipflop, worker, --pulse, /tmp/worker-pulse]
    healthcheck:
      <<: *checked
      test: [CMD-SHELL, find /tmp/worker-pulse -mmin -1 | grep -q .]

  lab:
    <<: *flipflop
    command: [flipflop, worker, --lab, --pulse, /tmp/lab-pulse]
    # A process's own priority counts only within its container.
    cpu_shares: 2
    healthcheck:
      <<: *checked
      test: [CMD-SHELL, find /tmp/lab-pulse -mmin -1 | grep -q .]

  scheduler:
    <<: *flipflop
    command: [flipflop, scheduler]
    healthcheck:
      <<: *checked
      interval: 30s
      test:
        - CMD
        - flipflop
        - manage
        - shell
        - --no-imports
        - --command
        - from flipflop.health import examine; raise SystemExit(not examine().sweep)

volumes:
  data:
  database:
  secrets:
