package dev.merapi.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.merapi.kernel.Parallel;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BenchmarksTest {
  private final StringWriter output = new StringWriter();
  private final PrintWriter writer = new PrintWriter(output, true);

  static Stream<String> workloads() {
    return Stream.of(Suite.values())
        .flatMap(suite -> suite.workloads().stream())
        .map(Workload::name);
  }

  @ParameterizedTest
  @MethodSource("workloads")
  void workloadAgreesWithTheJvm(String name) {
    int status = run(name);
    assumeFalse(output.toString().contains("and the device allows"), "a fixed group is too large");
    assertThat(status).as(output::toString).isZero();
    assertThat(output.toString()).containsPattern(name + ".*(same bits|within)");
  }

  @Test
  void everyWorkloadHasACudaVersion() throws IOException {
    StringBuilder cuda = new StringBuilder();
    for (String header : CudaBaseline.INCLUDED) {
      try (InputStream source = CudaBaseline.class.getResourceAsStream("cuda/" + header)) {
        cuda.append(new String(source.readAllBytes(), UTF_8));
      }
    }
    assertThat(Stream.of(Suite.values()).flatMap(suite -> suite.workloads().stream()))
        .allMatch(each -> each.hasCuda() == cuda.indexOf('"' + each.name() + '"') >= 0);
  }

  @Test
  void timesFreshProcesses() {
    assertThat(run("start")).as(output::toString).isZero();
  }

  @Test
  void timesEachInterface() {
    assertThat(run("--interfaces")).as(output::toString).isZero();
    assertThat(output.toString()).contains("forEach, plain arrays");
  }

  @Test
  void runsALoadScenarioInAJvmOfItsOwn() {
    assertThat(run("load", "splitting", "--small")).as(output::toString).isZero();
    assertThat(output.toString()).containsPattern("wide .* parts");
  }

  @Test
  void findsWhereAnAlgorithmBreaksEven() {
    assertThat(run("--break-even=fill")).as(output::toString).isZero();
    assertThat(output.toString()).contains("`Arrays.fill`").doesNotContain("`sort`");
  }

  @Test
  void refusesAnUnknownName() {
    assertThat(run("saxpi")).isNotZero();
    assertThat(output.toString()).contains("no suite or workload saxpi");
  }

  @Test
  void aWrongResultFailsItsOwnRowOnly() {
    AtomicInteger preparations = new AtomicInteger();
    Workload wrong =
        Workload.of("wrong", (data, n) -> fillJob(data, preparations.incrementAndGet()), 1);
    Workload right = Workload.of("right", (data, n) -> fillJob(data, 7), 1);
    Table table = new Table(writer);
    new Comparison(new Timer(0), Map.of(), false).run(List.of(wrong.at(1), right.at(1)), table);
    assertThat(table.finish("a device")).isFalse();
    assertThat(output.toString())
        .containsPattern("wrong.*not the JVM's")
        .containsPattern("right.*same bits");
  }

  private static Job fillJob(Data data, int value) {
    int[] out = data.result(new int[3]);
    return Job.of(
        () -> {
          for (@Parallel int i = 0; i < out.length; i++) {
            out[i] = value;
          }
        });
  }

  private int run(String... arguments) {
    return Benchmarks.commandLine()
        .setOut(writer)
        .setErr(writer)
        .execute(
            Stream.concat(Stream.of("--small", "--seconds=0", "--no-cuda"), Stream.of(arguments))
                .toArray(String[]::new));
  }
}
