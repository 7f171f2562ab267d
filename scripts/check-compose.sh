#!/usr/bin/env bash
# Brings the compose file's cluster up on any Docker engine, changes the database's password, and reviews games
# through the proxy while a replica is killed. It uses a project and ports of its own, and removes them after.
# Arguments go to `docker compose up`; the default is --build.
set -euo pipefail
cd "$(dirname "$0")/.."

export COMPOSE_PROJECT_NAME=kibitz-check COMPOSE_PROFILES=cluster SERVER_PORT=0 PROXY_PORT=0
export KIBITZ_API_KEYS=club:check-key KIBITZ_MAX_MULTIPV=3 KIBITZ_WORKERS=1
[ $# -gt 0 ] || set -- --build
trap 'docker compose down --volumes --timeout 1' EXIT

call() { curl --silent --show-error --header "Authorization: Bearer check-key" "$url$1" "${@:2}"; }
field() { python3 -c 'import json, sys; print(json.load(sys.stdin)[sys.argv[1]])' "$1"; }
expect() {
    [[ $2 == *"$3"* ]] || { echo "FAILED: $1: expected $3, got $2"; exit 1; }
    echo "ok: $1"
}

POSTGRES_PASSWORD=first docker compose up --wait "$@" postgres
export POSTGRES_PASSWORD="s/e#c'r@e:t\$"
docker compose up --wait "$@"
url=http://$(docker compose port proxy 8090)

expect "a changed password with / and # works" "$(call /readyz | field database)" up
expect "settings reach the servers" "$(call /v1/analyze --data '{"moves": [], "multipv": 4}' | field code)" limit_exceeded
expect "the proxy hides the metrics" "$(call /metrics --output /dev/null --write-out '%{http_code}')" 404
expect "Kibitz itself refuses a large body" "$(head -c 3000000 /dev/zero | call /v1/analyze --data-binary @- | field code)" too_large

# The ratings differ, so that no game's review can stand in for another's.
games=$(for rating in 1001 1002 1003 1004 1005 1006; do
    printf '[WhiteElo "%s"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n' "$rating"
done)
review=/v1/reviews/$(call '/v1/reviews?movetime_ms=400' --data-binary "$games" | field id)
victim=$(docker compose ps --quiet replica | head -1)
for _ in $(seq 100); do
    busy=$(docker exec "$victim" curl --silent http://127.0.0.1:8080/metrics | grep '^kibitz_workers_busy')
    [ "$busy" = "kibitz_workers_busy 1" ] && break
done
expect "a replica is at work on the review" "$busy" "busy 1"
docker kill "$victim" >/dev/null
expect "the review ends after it is killed" "$(call "$review?wait_ms=120000" --retry 5 --fail | field progress)" "'done': 6"
expect "the blunder is found" "$(call "$review" --retry 5 --fail)" '"blunder"'

docker compose kill kibitz replica
expect "with no replica, a browser is told to try again" \
    "$(call "$review/events?token=must-not-be-logged" --header 'Accept: text/event-stream' --fail)" "retry:"
expect "other clients get a problem" "$(call /v1/models | field status)" 503
expect "the proxy logs no token" "found $(docker compose logs proxy | grep --count must-not-be-logged || true) lines" "found 0 lines"
