# What the scripts in this folder share. Each runs from the root of the checkout.
# shellcheck shell=bash

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Programs that are not installed for the whole system go here.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/mpcith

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
    "${root[@]}" apt-get update -qq
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# conda NAME PACKAGE...: installs conda-forge's packages in $tools/NAME, once.
conda() {
    local prefix=$tools/$1
    shift
    [[ -e $prefix/.complete ]] && return
    have micromamba || fail "installing $* needs micromamba"
    micromamba create -qy -p "$prefix" -c conda-forge --no-deps "$@" >&2
    touch "$prefix/.complete"
}
