#!/usr/bin/env bash
# Installs what is missing, builds, and runs a sample. `./run.sh --help` lists the samples,
# `./run.sh benchmark` runs the benchmarks, and `devices`, `explain` and `compile` are the tool's.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
source "$root/scripts/setup.sh"

module=samples
if [[ ${1:-} == benchmark ]]; then
  module=benchmarks
  shift
elif [[ ${1:-} =~ ^(devices|explain|compile)$ ]]; then
  module=cli
fi
stamp=$root/$module/target/built

is_built() {
  [[ -f $stamp && -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp") ]]
}

set_up
if ! is_built; then
  echo "Building Merapi" >&2
  (cd "$root" && mvn --batch-mode --quiet package -Dmaven.test.skip -pl "$module" --also-make >&2)
  touch "$stamp"
fi
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -jar "$root/$module/target/merapi-$module.jar" "$@"
