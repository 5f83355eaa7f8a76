package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a user's commands in a folder, with a JDK and a local Maven repository. */
record Shell(Path folder, Path jdk, Path repository) {
  static final Path OWN_JDK = Path.of(System.getProperty("java.home"));

  private static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
  private static final int PATIENCE_MINUTES = 10;

  Shell in(String subfolder) {
    return new Shell(folder.resolve(subfolder), jdk, repository);
  }

  /** Runs a command that must succeed, and returns what it printed. */
  String run(String command) throws IOException, InterruptedException {
    return run(command, true);
  }

  /** Runs a command that must fail, and returns what it printed. */
  String runToFail(String command) throws IOException, InterruptedException {
    return run(command, false);
  }

  /** Runs a command of words between spaces. It may mention $PWD and $REPOSITORY. */
  private String run(String command, boolean succeeds) throws IOException, InterruptedException {
    Path log = Files.createTempFile(repository.getParent(), "output", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(words(command))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", jdk.toString());
    builder.environment().put("MAVEN_OPTS", QUICK_START);
    builder
        .environment()
        .put("GRADLE_USER_HOME", repository.resolveSibling("gradle-home").toString());
    builder.environment().put("XDG_CACHE_HOME", repository.resolveSibling("cache").toString());
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES);
      String output = Files.readString(log);
      assertThat(ended && (process.exitValue() == 0) == succeeds)
          .withFailMessage(
              "%s should have %s:%n%s", command, succeeds ? "succeeded" : "failed", output)
          .isTrue();
      return output;
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private List<String> words(String command) {
    String[] typed = command.split(" ", -1);
    String local = "-Dmaven.repo.local=" + repository;
    List<String> words =
        new ArrayList<>(
            switch (typed[0]) {
              case "mvn" -> List.of("mvn", "--batch-mode", "--no-transfer-progress", local);
              case "gradle" ->
                  List.of("gradle", "--no-daemon", "-Dorg.gradle.jvmargs=" + QUICK_START, local);
              case "java" ->
                  List.of(
                      tool("java"), "-XX:TieredStopAtLevel=1", "-XX:+SuppressFatalErrorMessage");
              case "javac", "jar" -> List.of(tool(typed[0]), "-J-XX:TieredStopAtLevel=1");
              default -> List.of(typed[0]);
            });
    for (int index = 1; index < typed.length; index++) {
      words.add(
          typed[index]
              .replace("$REPOSITORY", repository.toString())
              .replace("$PWD", folder.toString()));
    }
    return words;
  }

  private String tool(String name) {
    return jdk.resolve("bin").resolve(name).toString();
  }
}
