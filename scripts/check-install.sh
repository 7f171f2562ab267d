#!/usr/bin/env bash
# Checks that `cargo install --git URL` finds Kibitz, and only Kibitz, in the last commit. Asking for a binary that
# does not exist stops cargo after it has chosen the package and read the lockfile, and before it builds anything.
set -euo pipefail
cd "$(dirname "$0")/.."

root=$(mktemp -d)
trap 'rm -r "$root"' EXIT
said=$(cargo install --locked --git "file://$PWD" --rev "$(git rev-parse HEAD)" --root "$root" --bin none 2>&1) || true
for expected in 'Installing kibitz v' 'no bin target named' 'kibitz-uci'; do
    [[ $said == *"$expected"* ]] || { echo "$said"; exit 1; }
done
echo "cargo install --git finds kibitz and kibitz-uci"
