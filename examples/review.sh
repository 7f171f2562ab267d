#!/bin/sh
# Analyses a position, then reviews a game and prints it as annotated PGN.
set -eu
kibitz() {
    path=$1
    shift
    curl --silent --show-error --fail-with-body --header "Authorization: Bearer ${KIBITZ_KEY:-}" "$@" \
        "${KIBITZ_URL:-http://127.0.0.1:8080}$path"
}

kibitz /v1/analyze --data '{"moves": ["e4", "c5"], "movetime_ms": 200}'
echo
review=$(kibitz '/v1/reviews?wait_ms=120000' --data-binary '1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#' \
    --output /dev/null --write-out '%header{location}')
kibitz "$review/pgn"
