#!/usr/bin/env bash
# On a machine with a card: checks every network's answers against the CPU's, and prints its speed by batch size.
#   scripts/check-gpu.sh [cuda|metal|cpu]
# KIBITZ names a binary that was built for the device; without it, one is built.
set -euo pipefail
cd "$(dirname "$0")/.."

device=${1:-cuda}
if [ -z "${KIBITZ:-}" ]; then
    SQLX_OFFLINE=true cargo build --release --locked --features "${device#cpu}"
    KIBITZ=target/release/kibitz
fi

failed=()
for model in nnue human mlp ensemble cnn deepchess puzzle-cnn puzzle-mlp; do
    "$KIBITZ" bench batches --device "$device" --model "$model" || failed+=("$model")
    [ "$device" = cpu ] || "$KIBITZ" bench batches --device cpu --model "$model"
done
[ ${#failed[@]} = 0 ] || { echo "FAILED on $device: ${failed[*]}"; exit 1; }
echo "Every network on $device agrees with the CPU"
