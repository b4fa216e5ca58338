#!/usr/bin/env bash
# Builds mpcith-sign, makes a key in a temporary folder, signs a file and verifies it.
set -euo pipefail
cd "$(dirname "$0")"

cargo build --release --locked -p mpcith-cli
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

run() {
    echo "\$ mpcith-sign ${*//"$folder/"/}"
    cargo run --quiet --release --locked -p mpcith-cli -- "$@"
}

cp README.md "$folder"
run keygen --no-passphrase -o "$folder/demo.key"
run sign -k "$folder/demo.key" "$folder/README.md"
run verify -p "$folder/demo.key.pub" "$folder/README.md"
