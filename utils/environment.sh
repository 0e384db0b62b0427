# Sourced by the scripts that build, test and measure the project.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=${POOLING_BUILD:-build}
venv=${POOLING_VENV:-$PWD/build/venv}
export PATH=$venv/bin:$PATH
export PYTHONPATH=$PWD/$build/python:$PWD/bench${PYTHONPATH:+:$PYTHONPATH}
# Packages are installed without bytecode, so that only what is imported gets compiled.
unset PYTHONDONTWRITEBYTECODE
# What tests and measures must really compile, and leave the user's cache alone.
export POOLING_CACHE_DIR=

step() {
  echo "==> [$((SECONDS / 60))m$((SECONDS % 60))s] $*" >&2
}

fail() {
  echo "error: $*" >&2
  exit 1
}

# build_sanitized TARGET
build_sanitized() {
  [[ -f $build/build.ninja ]] || cmake -G Ninja -B "$build" --log-level=WARNING \
    -DPOOLING_SANITIZE=ON -DPython_EXECUTABLE="$venv/bin/python"
  cmake --build "$build" -j "$(nproc)" --target "$1"
}
