# shellcheck shell=bash
# What the other scripts share: installing packages and building. Source it; do not run it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Installs those of the named Debian packages that are missing.
install_packages() {
  local missing=() package as_root=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system; assuming that it has the likes of: $*" >&2
    return
  fi
  local installed
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  echo "Installing: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Installs the packages listed in scripts/packages/NAME.txt, for each NAME.
install_for() {
  local name packages=()
  for name in "$@"; do
    mapfile -t -O ${#packages[@]} packages < <(grep -v '^#' "$root/scripts/packages/$name.txt")
  done
  install_packages "${packages[@]}"
}

# Paths relative to the checkout let every clone share one compiler cache.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
# Without this, ccache passes over all that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

# configure FOLDER [CMAKE OPTION...]
configure() {
  local folder=$root/$1 log
  shift
  log=$(cmake -S "$root" -B "$folder" -G Ninja -DCMAKE_CXX_COMPILER_LAUNCHER=ccache "$@" 2>&1) ||
    { echo "$log" >&2; return 1; }
}

# build FOLDER [TARGET...]; silent when there is nothing to do.
build() {
  local folder=$root/$1
  shift
  ninja -C "$folder" -j "${LOCUS_JOBS:-$(nproc)}" "$@" >&2 </dev/null
}

# Installs the linters and the browser driver that package-lock.json names, if they are missing.
install_web_tools() {
  command -v npm >/dev/null || install_packages npm
  [ "$root/node_modules/.package-lock.json" -nt "$root/package-lock.json" ] ||
    npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund --loglevel=error >&2 </dev/null
}

# bundle_browser_code FILE.ts...: makes build/browser/FILE.js of each, for Node to run.
bundle_browser_code() {
  install_for browser
  install_web_tools
  NODE_PATH=/usr/share/nodejs esbuild "$@" --bundle --platform=node --format=esm \
    --external:{playwright-core,puppeteer-core,pyodide} --log-level=warning --loader:.py=text \
    --alias:locus-engine="$root/build-playground/engine.mjs" \
    --outbase="$root/tests/browser" --outdir="$root/build/browser"
}
