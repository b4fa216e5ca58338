#!/usr/bin/env bash
# Builds mpcith-sign, makes a key in a temporary folder, signs a file and verifies it.
set -euo pipefail
cd "$(dirname "$0")"

# Only what the demo uses, with only the kernels optimised. `cargo install` gives the whole tool.
export CARGO_PROFILE_DEV_OPT_LEVEL=0
options=(--locked -p mpcith-cli --no-default-features --features mpcith/faest-v2)
cargo build "${options[@]}"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

run() {
    echo "\$ mpcith-sign ${*//"$folder/"/}"
    cargo run --quiet "${options[@]}" -- "$@"
}

cp README.md "$folder"
run keygen --no-passphrase -o "$folder/demo.key"
run sign -k "$folder/demo.key" "$folder/README.md"
run verify -p "$folder/demo.key.pub" "$folder/README.md"
