package dev.merapi.integration;

import static dev.merapi.integration.Runs.agreeing;
import static dev.merapi.integration.Runs.assertPrecompiled;
import static dev.merapi.integration.Runs.changeHelper;
import static dev.merapi.integration.Runs.classPath;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One application, built with Maven or javac and packaged in each way, on each JDK. */
@ParameterizedClass
@MethodSource("dev.merapi.integration.Installation#jdks")
class PackagingIT {
  private static final String PROCESSOR =
      "$REPOSITORY/dev/merapi/merapi-processor/0.1.0-SNAPSHOT/merapi-processor-0.1.0-SNAPSHOT.jar";
  private static final String SOURCES = "java/src/main/java/example/";

  private static Shell shell;

  @Parameter Path jdk;

  @BeforeParameterizedClassInvocation
  static void build(Path jdk) throws Exception {
    shell = Installation.consumers(jdk);
    shell.run("mvn package --projects !kotlin,!scala,!scala3");
  }

  @Test
  void maven() throws Exception {
    assertPrecompiled(shell, classPath("java") + "example.Main");
  }

  @Test
  void insideMavensOwnJvm() throws Exception {
    assertThat(shell.run("mvn --projects java exec:java"))
        .contains("agrees")
        .doesNotContain("linger", "Exception", "Error");
  }

  @Test
  void underJaCoCosAgent() throws Exception {
    String agent =
        "-javaagent:java/target/lib/org.jacoco.agent-0.8.14-runtime.jar=includes=example.* ";
    assertPrecompiled(shell, agent + classPath("java") + "example.Main");
    assertThat(shell.folder().resolve("jacoco.exec"))
        .binaryContent()
        .asString()
        .contains("example/Main");
  }

  @Test
  void aShadedJar() throws Exception {
    assertPrecompiled(shell, "-jar shaded/target/application.jar");
  }

  @Test
  void aNestedJarOfSpringBoot() throws Exception {
    assertPrecompiled(shell, "-jar spring-boot/target/application.jar");
  }

  @Test
  void aChildClassLoaderIsCollected() throws Exception {
    shell.run("javac -d host plugin-host/Host.java");
    String output =
        agreeing(
            shell,
            "-XX:SoftRefLRUPolicyMSPerMB=0 -cp host:java/target/lib/* Host java/target/application.jar");
    assertThat(output.lines()).contains("collected");
  }

  @Test
  void theModulePathNeedsTheNativesOffItAndThePackageOpened() throws Exception {
    Path natives = Files.createDirectory(shell.folder().resolve("natives"));
    try (Stream<Path> jars = Files.list(shell.folder().resolve("modular/target/lib"))) {
      for (Path jar :
          jars.filter(path -> path.getFileName().toString().contains("-natives-")).toList()) {
        Files.move(jar, natives.resolve(jar.getFileName()));
      }
    }
    String start = "-cp natives/* -p modular/target/lib:%s -m example/example.Main";
    assertPrecompiled(shell, start.formatted("modular/target/application.jar"));
    assertThat(
            shell.runToFail(
                "java -p modular/target/lib:modular/target/application.jar -m example/example.Main"))
        .contains("natives belong on the class path");

    Files.writeString(
        shell.folder().resolve("module-info.java"), "module example { requires dev.merapi; }");
    shell.run(
        "javac -p modular/target/lib -d closed module-info.java "
            + SOURCES
            + "Main.java "
            + SOURCES
            + "Helper.java");
    assertThat(shell.runToFail("java " + start.formatted("closed")))
        .contains("KernelCompileException", "opens example to dev.merapi");
  }

  @Test
  void withPlainJavacAHelperInAnotherJarMayChange() throws Exception {
    packageHelper();
    String libraries = "helper.jar:java/target/lib/*";
    shell.run(
        "javac -processor dev.merapi.processor.KernelProcessor -cp "
            + libraries
            + ":"
            + PROCESSOR
            + " -d plain "
            + SOURCES
            + "Main.java");
    String start = "-cp plain:" + libraries + " example.Main";
    assertPrecompiled(shell, start);

    changeHelper(shell, "java");
    packageHelper();
    assertThat(agreeing(shell, "-Dmerapi.cache=off " + start))
        .containsPattern("(?m)^translate .* Main.sum");
  }

  private static void packageHelper() throws Exception {
    shell.run("javac -d helper " + SOURCES + "Helper.java");
    shell.run("jar --create --file helper.jar -C helper .");
  }

  @Test
  void besideOlderAsmAndLwjgl() throws Exception {
    agreeing(shell, classPath("own-libraries") + "example.Main");
    assertThat(shell.run("java " + classPath("own-libraries") + "own.Application"))
        .contains("LWJGL 3.3.3", "ASM 9.6", "[2, 3, 4, 5, 6.0, true]");
  }

  @Test
  void librariesThatCannotWorkAreNamed() throws Exception {
    String start = classPath("clashing-libraries") + "example.Main";
    assertThat(shell.runToFail("java " + start))
        .contains("lwjgl 3.3.3 with lwjgl-vulkan", "lwjgl-bom");
    assertThat(shell.runToFail("java -Dmerapi.device=jvm " + start)).contains("needs ASM 9.6");
  }
}
