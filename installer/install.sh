#!/bin/sh
# Installs better-edit-tools on Linux or macOS without Python. An installed program does the job, since it
# can check a release's attestation. Otherwise this downloads a release, verifies its checksum, and hands
# over to the installer inside it.
#
#   sh install.sh [TAG] [--from URL|DIR] [--mirror URL] [--sha256 HEX] [--signer OWNER/REPO] [--dir DIR]
#                 [--force] [--link] [--once] [--output json] [--lang zh]
set -eu

PROGRAM=better-edit-tools
DEFAULT_SOURCE='https://github.com/conglinyizhi/better-edit-tools-mcp/releases'
OLDEST_GLIBC=2.28
OLDEST_MACOS=13.0
USE_PIP='Install with pip instead, as "Other systems" on the installer page of the manual shows.'
SUCCESSOR='For its successor, run "python3 -m release bootstrap" in a clone, or give a source that has 0.15.0 or later.'
SIGN_IN='Sign in with a browser or use another network, then try again.'

fail() {
    printf '%s: %s\n' "$1" "$2" >&2
    exit "${3:-1}"
}

detect_platform() {
    case $(uname -s) in
        Linux) os=linux ;;
        Darwin) os=darwin ;;
        *) fail unsupported_platform "This script is for Linux and macOS; Windows has install.ps1. $USE_PIP" ;;
    esac
    case $(uname -m) in
        x86_64 | amd64) arch=amd64 ;;
        aarch64 | arm64) arch=arm64 ;;
        *) fail unsupported_platform "There is no release for $(uname -m). $USE_PIP" ;;
    esac
    # Under Rosetta, uname gives the emulated architecture.
    if [ $os = darwin ] && [ "$(PATH=$PATH:/usr/sbin sysctl -n hw.optional.arm64 2>/dev/null)" = 1 ]; then
        arch=arm64
    fi
}

# require_version NAME PRESENT OLDEST: compares the first two numbers of each version.
require_version() {
    echo "$2 $3" | awk '{ split($1, a, "."); split($2, b, "."); exit a[1] * 1000 + a[2] < b[1] * 1000 + b[2] }' ||
        fail unsupported_platform "The releases need $1 $3 or newer, and this system has $2. $USE_PIP"
}

require_recent_system() {
    if [ $os = darwin ]; then
        require_version macOS "$(sw_vers -productVersion)" $OLDEST_MACOS
    elif libc=$(getconf GNU_LIBC_VERSION 2>/dev/null); then
        require_version glibc "${libc#glibc }" $OLDEST_GLIBC
    else
        fail unsupported_platform "The Linux releases need glibc. Install with pip instead. On Alpine, run \
\"apk add build-base python3-dev re2-dev py3-pybind11-dev\" as root, then \"python3 -m venv .venv && \
.venv/bin/pip install .\" in a clone of the repository. Arm needs one more step: see \"Other systems\" on the \
installer page of the manual."
    fi
}

# The program reads socks:// as SOCKS 5, and takes HTTP_PROXY in capitals too. curl does neither.
align_proxies() {
    http_proxy=${http_proxy:-${HTTP_PROXY:-}}
    https_proxy=${https_proxy:-${HTTPS_PROXY:-}}
    all_proxy=${all_proxy:-${ALL_PROXY:-}}
    case $http_proxy in socks://*) http_proxy=socks5h${http_proxy#socks} ;; esac
    case $https_proxy in socks://*) https_proxy=socks5h${https_proxy#socks} ;; esac
    case $all_proxy in socks://*) all_proxy=socks5h${all_proxy#socks} ;; esac
    [ -z "$http_proxy" ] || export http_proxy
    [ -z "$https_proxy" ] || export https_proxy
    [ -z "$all_proxy" ] || export all_proxy
}

# fetch SOURCE NAME: puts that file of release $tag into $work.
fetch() {
    case $1 in
        *://*[@?#]*) fail invalid "A releases address holds no password or query." ;;
        https://*) protocols='=https' ;;
        http://127.0.0.1[:/]* | http://localhost[:/]* | 'http://[::1]'[:/]*) protocols='=http,https' ;;
        *://*) fail invalid "$1 is not HTTPS. Give an https:// address or a local folder." ;;
        *) cp -- "$1/$2" "$work/$2" || fail not_found "Give the folder that holds $2."; return ;;
    esac
    command -v curl >/dev/null || fail network "This script needs curl. Install it, or give a local folder."
    if [ -n "$tag" ]; then url=${1%/}/download/$tag/$2; else url=${1%/}/latest/download/$2; fi
    for pause in 0 1 2 4; do
        sleep $pause
        status=$(curl --fail --silent --show-error --location --globoff --proto "$protocols" \
            --connect-timeout 15 --speed-limit 1 --speed-time 15 --max-filesize 268435456 --continue-at - \
            ${SSL_CERT_FILE:+--cacert "$SSL_CERT_FILE"} \
            --dump-header "$work/headers" --write-out '%{http_code}' --output "$work/$2" "$url") && return
        case $?/$status in
            1/3*) fail network "$url redirects away from HTTPS, perhaps to a network's sign-in page. $SIGN_IN" ;;
            33/*) rm -f "$work/$2" ;; # The server cannot resume.
            60/*) fail network "The certificate for $url is not trusted. Behind a company proxy, add its \
authority to the system's trust store or name its PEM file in SSL_CERT_FILE." ;;
            77/*) fail invalid "SSL_CERT_FILE is not a readable PEM file. Correct or unset the variable." ;;
            */404) fail not_found "$url does not exist. Check the tag and the source." ;;
            */511) fail network "A network's sign-in page answered for $url. $SIGN_IN" ;;
        esac
    done
    fail network "Could not download $url. Check the connection and the proxy (HTTPS_PROXY or ALL_PROXY, as \
http://HOST:PORT or socks5://HOST:PORT), or use --mirror."
}

# refuse_web_page CODE NAME
refuse_web_page() {
    case $(head -c 1024 "$work/$2" | LC_ALL=C tr -d '\000 \t\r\n\357\273\277') in
        '<'*) fail "$1" "A web page came in place of $2, probably a network's sign-in page or a firewall's. $SIGN_IN" ;;
    esac
}

verify() {
    refuse_web_page checksum_missing checksums.txt
    listed=$(LC_ALL=C tr -d '\r\357\273\277' <"$work/checksums.txt" |
        awk -v name="$archive" '$2 == name || $2 == "*" name { print tolower($1); exit }')
    [ -n "$listed" ] || fail checksum_missing "checksums.txt has no line for $archive. Check the source."
    fetch "${mirror:-$source}" "$archive"
    refuse_web_page checksum_mismatch "$archive"
    actual=$({ sha256sum 2>/dev/null || shasum -a 256; } <"$work/$archive" | cut -c 1-64)
    for expected in "$listed" "$(printf %s "${pin:-$listed}" | tr A-F a-f)"; do
        [ "$actual" = "${expected#sha256:}" ] ||
            fail checksum_mismatch "$archive has SHA-256 $actual, not $expected. It was not unpacked."
    done
}

is_of_the_original() {
    case ${1#v} in 0.[0-9].* | 0.1[0-3].* | 0.14.0) ;; *) return 1 ;; esac
}

# refuse_unnamed_original VERSION
refuse_unnamed_original() {
    if [ -z "$pinned" ] && is_of_the_original "$1"; then
        fail not_found "The latest release at $source is ${1#v}, the original Go program, so nothing was \
installed. $SUCCESSOR To get the original, name its tag: v${1#v}."
    fi
}

# The original program's releases, up to 0.14, are one file with no installer in it.
place_single_file() {
    original="This release is the original Go program, which has no install or self commands. $SUCCESSOR"
    if [ -n "$signer" ] && ! is_of_the_original "$pinned"; then
        fail signature_missing "Nothing in this release can check an attestation. $original"
    fi
    version=$("$work/unpacked/$PROGRAM" --version) || fail self_check_failed "The program does not run here."
    refuse_unnamed_original "$version"
    [ -z "$link" ] || fail invalid "Nothing in this release can make a link. Leave --link out. $original"
    printf 'Warning: %s\n' "$original" >&2
    mkdir -p -- "$dir"
    dir=$(CDPATH='' cd -- "$dir" && pwd)
    cp "$work/unpacked/$PROGRAM" "$dir/$PROGRAM.$$"
    mv -f "$dir/$PROGRAM.$$" "$dir/$PROGRAM"
    printf '%s\n' "$dir/$PROGRAM"
}

# knows_option PROGRAM OPTION
knows_option() {
    "$1" install --help 2>/dev/null </dev/null | grep -q -e "$2"
}

can_check_attestations() {
    knows_option "$1" --signer && "$1" self check --dir "$dir" >/dev/null 2>&1 </dev/null
}

# hand_over PROGRAM TAG
hand_over() {
    # Only a source that the user named goes in --from, which may change the signer.
    BETTER_EDIT_TOOLS_RELEASES=$source "$1" install "${2:-latest}" ${from:+--from "$from"} \
        ${mirror:+--mirror "$mirror"} ${pin:+--sha256 "$pin"} ${signer:+--signer "$signer"} --dir "$dir" \
        ${output:+--output "$output"} ${lang:+--lang "$lang"} ${force:+"$force"} \
        ${link:+"$link"} ${once:+"$once"} </dev/null
}

main() {
    tag=${BETTER_EDIT_TOOLS_VERSION:-} from='' signer='' mirror='' pin='' dir='' output='' lang=''
    force='' link='' once=''
    while [ $# -gt 0 ]; do
        word=$1
        shift
        case $word in
            --force) force=$word; continue ;;
            --link) link=$word; continue ;;
            --once) once=$word; continue ;;
            --*=*) value=${word#*=} ;;
            -*) value=${1:-}; [ $# -eq 0 ] || shift ;;
            *) tag=$word; continue ;;
        esac
        case ${word%%=*} in
            --from) from=$value ;;
            --signer) signer=$value ;;
            --mirror) mirror=$value ;;
            --sha256) pin=$value ;;
            --dir) dir=$value ;;
            --output) output=$value ;;
            --lang) lang=$value ;;
            *) fail invalid "The options are --from, --mirror, --sha256, --signer, --dir, --force, --link, --once, --output and --lang." 2 ;;
        esac
        [ -n "$value" ] || fail invalid "$word needs a value." 2
    done
    case $tag in
        latest) tag='' ;;
        .* | *[!A-Za-z0-9._+-]*) fail invalid "$tag is not a release tag. Give one such as v0.16.0." ;;
        [0-9]*) tag=v$tag ;;
    esac
    pinned=$tag source=${from:-${BETTER_EDIT_TOOLS_RELEASES:-$DEFAULT_SOURCE}}
    dir=${dir:-${XDG_DATA_HOME:-$HOME/.local/share}/$PROGRAM/bin}
    case $dir in \~ | \~/*) dir=$HOME${dir#?} ;; esac

    detect_platform
    # These floors are this program's. The original is another build, and its own start tells whether it runs.
    is_of_the_original "$pinned" || require_recent_system
    if can_check_attestations "$dir/$PROGRAM"; then
        if [ -n "$link$once" ] && ! knows_option "$dir/$PROGRAM" --link; then
            # 0.16.0 lacks these options. It installs the release first, which then takes them.
            (link='' once='' && hand_over "$dir/$PROGRAM" "$pinned" >&2)
        fi
        hand_over "$dir/$PROGRAM" "$pinned"
        return
    fi
    align_proxies
    archive=$PROGRAM-$os-$arch.tar.gz
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM

    fetch "$source" checksums.txt
    if [ -z "$tag" ] && [ -f "$work/headers" ]; then
        # "Latest" redirects to its tag. Keeping to that tag survives a release made meanwhile.
        tag=$(sed -n 's|^[Ll]ocation: .*/download/\([^/]*\)/checksums\.txt.*|\1|p' "$work/headers" | head -n 1)
    fi
    refuse_unnamed_original "$tag"
    verify
    mkdir "$work/unpacked"
    tar -xzf "$work/$archive" -C "$work/unpacked" || fail bad_archive "$archive cannot be unpacked."
    chmod +x "$work/unpacked/$PROGRAM" || fail bad_archive "$archive does not hold $PROGRAM."
    [ -x "$work/unpacked/$PROGRAM" ] || fail permission "Programs cannot run from $work. Set TMPDIR to another folder."

    if [ "$(ls "$work/unpacked")" = $PROGRAM ]; then
        place_single_file
        return
    fi
    # A tag would let the latest release replace a newer program.
    [ ! -e "$dir/$PROGRAM" ] || tag=$pinned
    # As the mirror, $work saves a second download, while the real source is recorded for updates.
    mirror=$work pin=$actual
    hand_over "$work/unpacked/$PROGRAM" "$tag"
}

# Last, so that a download of this script that is cut short runs nothing.
main "$@"
