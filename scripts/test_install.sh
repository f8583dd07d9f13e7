#!/usr/bin/env bash
# Installs simrun into a scratch folder, and uses it there as someone with no checkout would.
#
#     scripts/test_install.sh path|git|package [options for cargo install]
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
way=${1:?say how to install: path, git or package}
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The dependencies that are already built are not built again.
CARGO_TARGET_DIR=$(cd "$checkout" && realpath -m "${CARGO_TARGET_DIR:-target}")
export CARGO_TARGET_DIR

case $way in
  path) source=(--path "$checkout") ;;
  git) source=(--git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" simrun) ;;
  package)
    cargo package --quiet --locked --allow-dirty --no-verify --manifest-path "$checkout/Cargo.toml" \
      --target-dir "$scratch"
    mkdir "$scratch/crate"
    tar -xzf "$scratch"/package/simrun-*.crate -C "$scratch/crate" --strip-components 1
    source=(--path "$scratch/crate")
    ;;
  *) echo "unknown way to install: $way" >&2 && exit 2 ;;
esac
cargo install --quiet --locked --root "$scratch" "${source[@]}" "$@"
rm -rf "$scratch/crate"

cd "$scratch"
bin/simrun init bj_benchmark
bin/simrun bj_benchmark.toml --quiet --set simulation.rounds=0
bin/simrun init monopoly_landing
bin/simrun monopoly_landing.toml --quiet --set simulation.turns=1e4
test -s results/bj_benchmark/differences.csv
test -s results/monopoly_landing/squares.csv
echo "Installed by $way, simrun works outside the checkout."
