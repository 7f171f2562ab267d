# docker compose up                       one server, at http://localhost:8080
# docker compose --profile gpu up         also one on a GPU, at http://localhost:8081
# docker compose --profile cluster up     also more replicas, all behind a proxy at http://localhost:8090

x-kibitz: &kibitz
  build: .
  restart: unless-stopped
  # Longer than the longest search, which is answered before a server stops.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    DATABASE_URL: postgres://kibitz:${POSTGRES_PASSWORD:-kibitz}@postgres/kibitz
    KIBITZ_API_KEYS: ${KIBITZ_API_KEYS:-}
    KIBITZ_CORS_ORIGINS: ${KIBITZ_CORS_ORIGINS:-}
  healthcheck:
    test: ["CMD", "curl", "-fsS", "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s

services:
  kibitz:
    <<: *kibitz
    ports: ["127.0.0.1:8080:8080"]

  kibitz-gpu:
    <<: *kibitz
    profiles: [gpu]
    build:
      context: .
      dockerfile: Dockerfile.cuda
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
    ports: ["127.0.0.1:8090:8090"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: kibitz
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-kibitz}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=kibitz"]
      interval: 2s
      timeout: 3s
      retries: 30

volumes:
  postgres:
