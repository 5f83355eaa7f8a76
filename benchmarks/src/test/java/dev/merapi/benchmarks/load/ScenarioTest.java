package dev.merapi.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScenarioTest {
  /** A scenario checks its own results. Splitting needs the profiler, and so a JVM of its own. */
  @ParameterizedTest
  @EnumSource(names = "SPLITTING", mode = EnumSource.Mode.EXCLUDE)
  void aSliceOfEachHolds(Scenario scenario) throws Exception {
    List<String> report = new ArrayList<>();
    scenario.run(new Trial(true, report::add));
    assertThat(report).isNotEmpty();
  }
}
