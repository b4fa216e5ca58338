#!/usr/bin/env bash
# Times a `lean-prod` signature from four members on loopback: through the gateway, 1,000 in a row on
# one connection, and then the CPU time of the one-shot `sign`. Needs curl, and ports 7410 to 7414.
#
#   crates/node/benches/gateway.sh target/release/mpcith-sign
set -euo pipefail
program=$(realpath "$1") warm=1000 cold=50 scratch=$(mktemp -d) pids=()
trap 'kill "${pids[@]}"; rm -rf "$scratch"' EXIT
cd "$scratch"
tool() { "$program" -q threshold "$@"; }

# Runs a command in the background, and waits until it is ready.
start() {
    "$program" threshold "$@" 2>"${#pids[@]}.log" &
    local log=${#pids[@]}.log
    pids+=($!)
    for _ in {1..600}; do
        grep -qs ' ready ' "$log" && return
        sleep 0.05
    done
    cat "$log" && false
}

printf 'version = 1\nscheme = "lean-prod"\nfirst_epoch = 0\nepochs = 2048\n' >cluster.toml
for i in 1 2 3 4; do
    tool init --dir "node$i" --name "node$i" --address "127.0.0.1:741$i" >>cluster.toml
    tool init --dir client --name client >>"node$i/node.toml"
done
tool deal cluster.toml --out dealt >/dev/null 2>&1
tool approve --dir client cluster.toml >/dev/null
for i in 1 2 3 4; do
    tool approve --dir "node$i" cluster.toml >/dev/null
    tool import --dir "node$i" dealt >/dev/null
    start serve --dir "node$i"
done
echo sesame >token
start gateway --dir client --token-file token --listen 127.0.0.1:7410

for ((epoch = 0; epoch < warm; epoch++)); do
    ((epoch == 0)) || echo next
    printf '%s\n' 'url http://127.0.0.1:7410/v1/sign' 'noproxy *' 'oauth2-bearer sesame' \
        'output /dev/null' 'write-out "%{http_code} %{time_total}\n"'
    printf 'data {"epoch":%d,"msg":"%064d"}\n' $epoch $epoch
done | curl --silent --config - | sort -nk2 | awk '
    { ms[NR] = 1000 * $2; signed += $1 == 200 }
    END { printf "gateway: %d of %d signed; median %.1f ms, 99th percentile %.1f ms\n",
          signed, NR, ms[NR / 2], ms[int(NR * 0.99)] }'

head -c 32 /dev/zero >msg
TIMEFORMAT='%U %S'
{ time for ((epoch = warm; epoch < warm + cold; epoch++)); do
    tool sign --dir client --epoch $epoch --msg msg --json >/dev/null
done; } 2>&1 | awk -v runs=$cold 'END { printf "sign: %.1f ms of CPU each\n", 1000 * ($1 + $2) / runs }'
