# docker compose up                       one server, at http://localhost:8080
# docker compose --profile gpu up         also one on a GPU, at http://localhost:8081
# docker compose --profile cluster up     also more replicas, all behind a proxy at http://localhost:8090
#
# Settings come from the shell or from a .env file beside this one.

x-settings: &settings
  DATABASE_URL: postgres://kibitz@postgres/kibitz
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:-kibitz}
  # A container must listen on all its addresses. That is safe without keys only while `ports` says 127.0.0.1.
  KIBITZ_ALLOW_ANONYMOUS: ${KIBITZ_ALLOW_ANONYMOUS:-true}
  # The names under which other containers of this project reach a server.
  KIBITZ_ALLOWED_HOSTS: ${KIBITZ_ALLOWED_HOSTS:-kibitz,kibitz-gpu,replica,proxy}
  # Each of these is passed on where it is set.
  RUST_LOG:
  KIBITZ_API_KEYS:
  KIBITZ_ATTEMPT_NODES:
  KIBITZ_CACHE_ENTRIES:
  KIBITZ_CACHE_MEMORY_MB:
  KIBITZ_CLIENT_TIMEOUT_S:
  KIBITZ_CORS_ORIGINS:
  KIBITZ_DEVICE:
  KIBITZ_DISCORD_API_URL:
  KIBITZ_DISCORD_MOVETIME_MS:
  KIBITZ_DISCORD_PUBLIC_KEY:
  KIBITZ_HASH_MEMORY_MB:
  KIBITZ_LOG_FORMAT:
  KIBITZ_MAX_BATCH:
  KIBITZ_MAX_BODY_BYTES:
  KIBITZ_MAX_CONNECTIONS:
  KIBITZ_MAX_GAMES:
  KIBITZ_MAX_GAME_BYTES:
  KIBITZ_MAX_MOVETIME_MS:
  KIBITZ_MAX_MULTIPV:
  KIBITZ_MAX_NODES:
  KIBITZ_MAX_PLAYERS:
  KIBITZ_MAX_PLAYER_GAMES:
  KIBITZ_MAX_PLIES:
  KIBITZ_MAX_QUEUE:
  KIBITZ_MAX_QUEUED_GAMES:
  KIBITZ_MAX_REPERTOIRE_POSITIONS:
  KIBITZ_MAX_REVIEW_MOVETIME_MS:
  KIBITZ_MAX_REVIEW_NODES:
  KIBITZ_MAX_STREAMS:
  KIBITZ_MAX_TOKEN_MOVETIME_MS:
  KIBITZ_MAX_TOKEN_NODES:
  KIBITZ_MAX_UPLOAD_BYTES:
  KIBITZ_MAX_VARIATION_DEPTH:
  KIBITZ_MODELS_DIR:
  KIBITZ_RATE_LIMIT:
  KIBITZ_RETENTION_DAYS:
  KIBITZ_SHARE_CACHE:
  KIBITZ_SYZYGY_DIR:
  KIBITZ_TENANT_SHARE:
  KIBITZ_TOKEN_SHARE:
  KIBITZ_WEBHOOKS:
  KIBITZ_WEBHOOK_SECRET:
  KIBITZ_WORKERS:

x-kibitz: &kibitz
  build: .
  restart: unless-stopped
  # Longer than the longest search, which is answered before a server stops.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  environment: *settings
  healthcheck:
    test: ["CMD", "curl", "-fsS", "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s

services:
  kibitz:
    <<: *kibitz
    ports: ["127.0.0.1:${SERVER_PORT:-8080}:8080"]

  kibitz-gpu:
    <<: *kibitz
    profiles: [gpu]
    build:
      context: .
      dockerfile: Dockerfile.cuda
      args:
        CUDA_COMPUTE_CAP: ${CUDA_COMPUTE_CAP:-80}
    environment:
      <<: *settings
      KIBITZ_DEVICE: cuda
    ports: ["127.0.0.1:8081:8080"]
    deploy:
      resources:
        reservations:
          devices:
            - { driver: nvidia, count: 1, capabilities: [gpu] }

  replica:
    <<: *kibitz
    profiles: [cluster]
    deploy:
      replicas: 2

  proxy:
    image: nginx:1.28-alpine
    profiles: [cluster]
    restart: unless-stopped
    depends_on:
      kibitz:
        condition: service_healthy
      replica:
        condition: service_healthy
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    ports: ["127.0.0.1:${PROXY_PORT:-8090}:8090"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kibitz
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-kibitz}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./deploy/postgres-ready.sh:/postgres-ready.sh:ro
    healthcheck:
      test: ["CMD", "sh", "/postgres-ready.sh"]
      interval: 2s
      timeout: 3s
      retries: 30

volumes:
  postgres:
