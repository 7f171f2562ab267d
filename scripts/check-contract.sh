#!/usr/bin/env bash
# Starts a server, runs the examples, a generated client and an MCP client against it, and has schemathesis check it against its OpenAPI document.
# Arguments go to schemathesis. KIBITZ names the binary.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=$(mktemp -d)
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
export KIBITZ_URL=http://127.0.0.1:$port KIBITZ_KEY=example-key KIBITZ_OTHER_KEY=other-key
# Small limits, so that generated requests are quick to answer.
"${KIBITZ:-target/debug/kibitz}" --listen "${KIBITZ_URL#http://}" --database-url "sqlite://$folder/kibitz.db" \
    --api-keys "$KIBITZ_KEY,$KIBITZ_OTHER_KEY" --max-movetime-ms 200 --max-review-nodes 30000 --max-review-movetime-ms 20 2>"$folder/log" &
server=$!
trap 'kill $server; wait $server; rm -r "$folder"' EXIT
curl --silent --fail --retry 60 --retry-delay 1 --retry-connrefused "$KIBITZ_URL/readyz" >/dev/null

for example in "sh examples/review.sh" "python3 examples/review.py" "python3 examples/weekly.py" \
    "web/node_modules/.bin/tsx web/examples/review.ts"; do
    $example | tr '\n' ' ' | grep -o "Nf6 allows Qxf7#" || { echo "$example did not explain the blunder"; exit 1; }
done
scripts/check_client.py
scripts/check_mcp.py

[ $# -gt 0 ] || set -- --max-examples 10 --seed 1
cd "$folder"
schemathesis run "$KIBITZ_URL/openapi.json" --header "Authorization: Bearer $KIBITZ_KEY" \
    --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance "$@"
