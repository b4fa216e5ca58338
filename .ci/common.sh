# What the scripts in this folder share. Each runs from the root of the checkout.
# shellcheck shell=bash disable=SC2034

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Programs that are not installed for the whole system go here.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/mpcith
mkdir -p "$tools"

# Cheap sets, at least one of each family.
mapfile -t samples <checks/samples.txt
sample_list=$(IFS=, && echo "${samples[*]}")

fail() {
    echo "error: $*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

# debian PACKAGE...: installs those that are missing.
debian() {
    have apt-get || { echo "note: assuming the equivalents of Debian's $*" >&2 && return; }
    local package missing=() root=()
    for package; do
        [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" flock "$tools/lock" apt-get update -qq
    "${root[@]}" flock "$tools/lock" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda NAME PACKAGE...: installs conda-forge's packages in $tools/NAME, once.
conda() {
    local prefix=$tools/$1
    shift
    [[ -e $prefix/.complete ]] && return
    have micromamba || fail "installing $* needs micromamba"
    flock "$tools/lock" micromamba create -qy -p "$prefix" -c conda-forge --no-deps "$@" >&2
    touch "$prefix/.complete"
}

# full ARGUMENT...: whether the caller was asked for its full form.
full() {
    [[ $* == "" || $* == --full ]] || fail "usage: $0 [--full]"
    [[ $* == --full ]]
}

# toolchain VERSION [TARGET]...: from here on, cargo is that release of Rust. With targets, it also
# has their standard libraries, and the source from which to build one for any other.
toolchain() {
    local version=$1 targets=("${@:2}") parts=(rust rust-std-x86_64-unknown-linux-gnu)
    if have micromamba; then
        ((${#targets[@]} == 0)) || parts+=(rust-src "${targets[@]/#/rust-std-}")
        conda "rust-$version" "${parts[@]/%/=$version}"
        PATH=$tools/rust-$version/bin:$PATH
    else
        rustup toolchain install "$version" --profile minimal --component rust-src \
            "${targets[@]/#/--target=}"
        export RUSTUP_TOOLCHAIN=$version
    fi
}

# The newest release for which conda-forge has these libraries.
cross_toolchain() {
    toolchain 1.94.0 aarch64-unknown-linux-gnu wasm32-unknown-unknown
    export CARGO_TARGET_DIR=target/cross
}

# Prints the path of a build of the tool: the one that `.ci/run` already has, or else a new one.
built_tool() {
    [[ ${MPCITH_SIGN:-} ]] ||
        cargo build --locked -p mpcith-cli --no-default-features --features all-families || return
    echo "${MPCITH_SIGN:-$PWD/target/debug/mpcith-sign}"
}

# Makes the build with tainted secrets that `.ci/constant-time` and `.ci/traces` share.
valgrind_build() {
    CARGO_PROFILE_RELEASE_DEBUG=line-tables-only \
        RUSTFLAGS='--cfg mpcith_taint="valgrind" --cfg mpcith_replay' cargo build --locked --release \
        -p mpcith-checks --features trace --bin taint --bin trace --target-dir target/valgrind
}

# Prints the path of the plugin with which qemu traces and counts instructions between two marks.
qemu_plugin() {
    local folder=$PWD/target/plugin/${0##*/}
    rustc --edition 2024 -O --crate-type cdylib --out-dir "$folder" \
        checks/src/bin/trace/backend/plugin.rs && echo "$folder/libplugin.so"
}

# scratch: makes $scratch, a folder that goes when the script ends.
scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# verify_on_host TOOL: checks each signature in the output of checks/src/bin/small.
verify_on_host() {
    local line words count=0
    while read -r line; do
        read -ra words <<<"$line"
        [[ ${words[0]} == signed ]] || { echo "$line" && continue; }
        "$1" raw verify --quiet --scheme "${words[1]}" \
            --pk <(basenc -d --base16 <<<"${words[2]}") \
            --msg <(basenc -d --base16 <<<"${words[3]}") \
            --sig <(basenc -d --base16 <<<"${words[4]}")
        echo "${words[1]}: the host accepts the signature"
        count=$((count + 1))
    done
    ((count)) || fail "nothing was signed"
}

# wait_for PID...: waits for them all, and fails if any did.
wait_for() {
    local pid status=0
    for pid; do wait "$pid" || status=$?; done
    return $status
}
