#!/usr/bin/env bash
# Builds and tests another platform's release on an x86-64 Linux machine.
#
# Usage: release/trial.sh windows-amd64|linux-arm64 WORK_FOLDER [PYTEST_ARGUMENT...]
#
# Needs micromamba and uv. Windows runs under Wine (Debian: wine, wine64, binutils). Arm runs under qemu
# on glibc 2.28 (Debian: qemu-user-static, binutils-aarch64-linux-gnu), and needs Linux 6.7 or newer.
set -euo pipefail

if [[ $# -lt 2 || ! $1 =~ ^(windows-amd64|linux-arm64)$ ]]; then
  echo "usage: $0 windows-amd64|linux-arm64 WORK_FOLDER [PYTEST_ARGUMENT...]" >&2
  exit 2
fi
target=$1
mkdir -p "$2"
work=$(realpath "$2")/$target
checkout=$(realpath "$(dirname "$0")/..")
shift 2
[[ $# -gt 0 ]] || set -- tests/e2e tests/editor tests/project tests/worker

# Arguments: the conda platform, then further conda packages.
make_python() {
  [[ -d $work/python ]] ||
    micromamba create --yes --quiet --prefix "$work/python" --channel conda-forge --platform "$1" python=3.13 "${@:2}"
}

# Arguments: uv's name for the platform, and the site-packages folder.
install_dependencies() {
  uv pip install --quiet --python-platform "$1" --python-version 3.13 --target "$2" pip \
    --requirements "$checkout/pyproject.toml" --extra dev --constraints "$checkout/release/constraints.txt"
}

prepare_wine() {
  make_python win-64
  install_dependencies x86_64-pc-windows-msvc "$work/python/Lib/site-packages"
  # Its first query crashes under Wine; without it, `platform` reads the environment.
  rm -f "$work/python/DLLs/_wmi.pyd"
  # Wine 8 lacks this call, and shutil can do without it.
  echo "import _winapi; del _winapi.CopyFile2" >"$work/python/Lib/site-packages/sitecustomize.py"
  # It also lacks the library where Rust extensions (the tests' MCP client) get random bytes.
  printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/forward.def"
  ld -m i386pep --shared --entry 0 -o "$work/python/bcryptprimitives.dll" "$work/forward.def"
  # `install --link` would start Wine's desktop, which inherits the test's pipes and never closes them.
  export WINEPREFIX=$work/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree=;mshtml=;winedbg.exe=;explorer.exe="
  export WINEPATH="Z:$work/python/Library/bin;Z:$work/python"
  # Wine's PowerShell is a stub that does nothing. Without it, the tests that need one are skipped.
  wineboot --init >/dev/null 2>&1
  rm -f "$WINEPREFIX"/drive_c/windows/system32/WindowsPowerShell/v1.0/powershell.exe
  # A second drive, for the test of an uninstall whose temporary folder is on another.
  other_drive=$(mktemp -d /dev/shm/better-edit-tools-trial.XXXXXX)
  trap 'rm -rf "$other_drive"' EXIT
  export BETOOLS_TEST_OTHER_DRIVE=Z:$other_drive
  # Wine's Python cannot start on a terminal's or a file's handles. Nothing waits for `cat`,
  # because Wine may keep a killed worker's console running, with the pipe open.
  python() { true | wine "$work/python/python.exe" "$@" > >(cat) 2>&1; }
}

prepare_qemu() {
  make_python linux-aarch64 sysroot_linux-aarch64=2.28 libstdcxx
  install_dependencies aarch64-manylinux_2_28 "$work/python/lib/python3.13/site-packages"
  export QEMU_LD_PREFIX=$work/python/aarch64-conda-linux-gnu/sysroot
  # The program takes these from the system, and this one has nothing but glibc.
  cp "$work"/python/lib/{libz.so.1,libstdc++.so.6,libgcc_s.so.1} "$QEMU_LD_PREFIX/lib64"
  # The build calls ldd, objcopy and strip, which must be Arm's.
  mkdir -p "$work/tools" "$work/binfmt"
  # shellcheck disable=SC2016
  sed 's|^RTLDLIST=|RTLDLIST=$QEMU_LD_PREFIX|' "$QEMU_LD_PREFIX/usr/bin/ldd" >"$work/tools/ldd"
  chmod +x "$work/tools/ldd"
  for tool in objcopy strip; do ln -sf "$(command -v "aarch64-linux-gnu-$tool")" "$work/tools/$tool"; done
  # Arm programs start one another, so the kernel must hand them to qemu. A namespace of our own
  # keeps that setting from the rest of the machine; a second one gives up being its root.
  # shellcheck disable=SC2016
  python() {
    PATH=$work/tools:$PATH unshare --map-root-user --mount sh -ec '
      mount -t binfmt_misc none "$0"
      cat /usr/lib/binfmt.d/qemu-aarch64.conf >"$0/register"
      exec unshare --map-user=1000 --map-group=1000 "$@"' "$work/binfmt" "$work/python/bin/python3.13" "$@"
  }
}

if [[ $target == windows-amd64 ]]; then prepare_wine; else prepare_qemu; fi

# A copy, so that the other system's caches stay out of the checkout.
rm -rf "$work/source"
mkdir "$work/source"
git -C "$checkout" ls-files -z --cached --others --exclude-standard |
  tar --ignore-failed-read -C "$checkout" --null --files-from - -c | tar -C "$work/source" -x
cd "$work/source"

python -m pip install --quiet --no-warn-script-location \
  --no-index --no-deps --no-build-isolation --force-reinstall .
python -m release build --out dist --glibc 2.28 --publishable
python -m release verify dist
BETOOLS_TEST_RELEASE=dist python -m pytest "$@"
