#!/usr/bin/env bash
# Fits everything that depends on `nnue` and the search again, in order.
# Usage: scripts/refit.sh DATA, where DATA holds lichess-mixed.pgn.zst and puzzles.csv.zst.
set -euo pipefail
data=$(realpath "${1:?name the folder of the training data}")
games=$data/lichess-mixed.pgn.zst
cd "$(dirname "$0")/.."

# The models are built into the binary, so cargo builds it again before each step that follows a change.
train() { cargo run --release --locked -- train "$@"; }

train wdl --games "$games"
train calibration "$games" --count 150
train survey "$games" --count 60
train sparring "$games" --moves 6000 --nodes 1500
train difficulty --puzzles "$data/puzzles.csv.zst" --count 20000
train practical --games "$games"
train reasons
train peers --games "$games"
cargo build --release --locked
