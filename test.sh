#!/usr/bin/env bash
# Installs what is missing, builds, and runs every test. Arguments go to Maven: -Plint adds the linters.
set -euo pipefail
cd "$(dirname "$0")"
source scripts/setup.sh

set_up
exec mvn --batch-mode --no-transfer-progress -Pspark "$@" verify
