#!/usr/bin/env bash
# Installs Merapi into the local Maven repository, then builds and runs each application here as a
# user would. The Gradle project is built if gradle is on the PATH.
set -euo pipefail
cd "$(dirname "$0")"
source ../scripts/setup.sh

bin=${JAVA_HOME:+$JAVA_HOME/bin/}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

maven() {
  mvn --batch-mode --no-transfer-progress --quiet "$@"
}

# check NAME PROGRAMS JAVA_ARGUMENTS...: the application must agree with the JVM, and its kernels
# must be "precompiled", unless "either" will do.
check() {
  local name=$1 programs=$2 output
  shift 2
  output=$("${bin}java" -Dmerapi.profile=summary "$@" 2>&1) || fail "$name failed: $output"
  grep -qx agrees <<< "$output" || fail "$name gave another answer than the JVM: $output"
  if [[ $programs == precompiled ]] && grep -q '^translate .* Main.sum' <<< "$output"; then
    fail "$name did not use its precompiled kernels: $output"
  fi
  echo "ok: $name"
}

class_path() {
  echo "$1/target/application.jar:$1/target/lib/*"
}

check_module() {
  # LWJGL's natives for all platforms share one module name, so they go on the class path.
  mkdir "$work/natives"
  mv modular/target/lib/*-natives-*.jar "$work/natives"
  check "module path" precompiled -cp "$work/natives/*" \
    -p modular/target/application.jar:modular/target/lib -m example/example.Main
  mkdir "$work/closed"
  echo 'module example { requires dev.merapi; }' > "$work/closed/module-info.java"
  "${bin}javac" -p modular/target/lib -d "$work/closed" "$work/closed/module-info.java" \
    java/src/main/java/example/*.java
  "${bin}java" -cp "$work/natives/*" -p "$work/closed:modular/target/lib" -m example/example.Main \
    2> "$work/log" || true
  grep -q 'opens example' "$work/log" || fail "A closed package was not named: $(< "$work/log")"
  echo "ok: module path, with the package closed"
}

check_gradle() {
  local project=$work/gradle
  cp -r gradle "$project"
  cp -r java/src "$project"
  local run=(-cp "$project/build/install/application/lib/*" example.Main)
  gradle --quiet --no-daemon --project-dir "$project" installDist
  check Gradle precompiled "${run[@]}"
  sed -i.old 's/value \* value/value + 1/' "$project/src/main/java/example/Helper.java"
  gradle --info --no-daemon --project-dir "$project" installDist > "$work/log"
  grep -q 'Incremental compilation of' "$work/log" || fail "Gradle did not compile incrementally."
  check "Gradle, after a helper changed" either "${run[@]}"
}

maven --file ../pom.xml --projects runtime,processor --also-make -Dmaven.test.skip install
maven clean package

check Maven precompiled -cp "$(class_path java)" example.Main
agent=(java/target/lib/org.jacoco.agent-*.jar)
check "JaCoCo's agent" precompiled "-javaagent:${agent[0]}=output=none,includes=example.*" \
  -cp "$(class_path java)" example.Main
check_module
check "shaded jar" precompiled -jar shaded/target/application.jar
check "Spring Boot jar" precompiled -jar spring-boot/target/application.jar
check Kotlin either -cp "$(class_path kotlin)" example.MainKt
check Scala either -cp "$(class_path scala)" example.Main
if has gradle; then
  check_gradle
else
  echo "skipped: Gradle is not installed"
fi
