package dev.merapi.spark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.ByteType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.FloatType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.ShortType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.spark.sample.AsianCall;
import dev.merapi.spark.sample.MonteCarlo;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
  private static final ColumnKernel DIVIDE =
      ColumnKernel.of(b -> Call.of(ClusterTest::divide, b.longs("a"), b.ints("b"), b.longs("q")))
          .reading("a", "b")
          .writing("q", LongType);

  private static SparkSession spark;

  @BeforeAll
  static void start() throws IOException {
    spark = LocalCluster.start();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Kernel
  static void divide(long[] a, int[] b, long[] quotients) {
    for (@Parallel int i = 0; i < a.length; i++) {
      quotients[i] = a[i] / b[i];
    }
  }

  private static Dataset<Row> table(int rows, int partitions, String... columns) {
    return spark.range(0, rows, 1, partitions).selectExpr(columns);
  }

  @Test
  void keepsNullsOrderAndOtherColumns() {
    // Some batches have only nulls. A null passed as zero would make the kernel throw.
    Dataset<Row> input =
        table(
            1000,
            3,
            "if(id % 7 = 0, null, id * id) a",
            "if(id % 5 = 0 or id between 400 and 600, null, int(id)) b",
            "if(id % 3 = 0, null, array(string(id))) other");
    assertThat(DIVIDE.inBatchesOf(64).applyTo(input).collectAsList())
        .hasSize(1000)
        .isEqualTo(input.selectExpr("*", "a div b").collectAsList());
  }

  @Test
  void takesEveryPrimitiveTypeAndEmptyPartitions() {
    Dataset<Row> input =
        table(3, 4, "id = 1 z", "tinyint(id) b", "smallint(id) s", "float(id) f", "double(id) d");
    ColumnKernel kernel =
        ColumnKernel.of(ClusterTest::negate)
            .reading(input.columns())
            .writing("z2", BooleanType)
            .writing("b2", ByteType)
            .writing("s2", ShortType)
            .writing("f2", FloatType)
            .writing("d2", DoubleType);
    assertThat(kernel.applyTo(input).collectAsList())
        .isEqualTo(input.selectExpr("*", "not z", "-b", "-s", "-f", "-d").collectAsList());
  }

  private static Call<?> negate(Batch batch) {
    boolean[][] z = {batch.booleans("z"), batch.booleans("z2")};
    byte[][] b = {batch.bytes("b"), batch.bytes("b2")};
    short[][] s = {batch.shorts("s"), batch.shorts("s2")};
    float[][] f = {batch.floats("f"), batch.floats("f2")};
    double[][] d = {batch.doubles("d"), batch.doubles("d2")};
    return Call.forEach(
        batch.size(),
        i -> {
          z[1][i] = !z[0][i];
          b[1][i] = (byte) -b[0][i];
          s[1][i] = (short) -s[0][i];
          f[1][i] = -f[0][i];
          d[1][i] = -d[0][i];
        });
  }

  @Test
  void aFaultReachesTheDriverWithItsJavaLine() {
    Throwable expected = catchThrowable(() -> divide(new long[1], new int[1], new long[1]));
    Throwable actual =
        catchThrowable(DIVIDE.applyTo(table(9, 1, "id a", "int(id - 4) b"))::collectAsList);
    assertThat(actual).isInstanceOf(SparkException.class);
    assertThat(actual.getCause()).hasSameClassAs(expected).hasMessage(expected.getMessage());
    assertThat(actual.getCause().getStackTrace()[0])
        .hasToString(expected.getStackTrace()[0].toString());
  }

  /** Returns, for each executor's process, what a probe gave in each batch that ran there. */
  private static Map<Long, List<Long>> probe(Probe probe) {
    ColumnKernel kernel =
        ColumnKernel.of(
                batch -> {
                  long pid = ProcessHandle.current().pid();
                  long value = probe.read();
                  long[] pids = batch.longs("pid");
                  long[] values = batch.longs("value");
                  return Call.forEach(
                      batch.size(),
                      i -> {
                        pids[i] = pid;
                        values[i] = value;
                      });
                })
            .writing("pid", LongType)
            .writing("value", LongType);
    return kernel.inBatchesOf(1).applyTo(table(8, 4, "id")).collectAsList().stream()
        .collect(groupingBy(row -> row.getLong(1), mapping(row -> row.getLong(2), toList())));
  }

  private interface Probe extends Serializable {
    long read();
  }

  @Test
  @Order(1) // Before any other test has had the probe's kernel translated.
  void translatesOnceOnEachExecutor() {
    Map<Long, List<Long>> firstJob = probe(Translations::count);
    assertThat(firstJob).hasSize(2).doesNotContainKey(ProcessHandle.current().pid());
    assertThat(firstJob.values()).allSatisfy(counts -> assertThat(counts).startsWith(0L, 1L));
    assertThat(probe(Translations::count).values())
        .hasSize(2)
        .allSatisfy(counts -> assertThat(counts).containsOnly(1L));
  }

  @Test
  void runsOnTheDeviceThatSparkGave() {
    assertThat(probe(() -> Gpu.devices().indexOf(TaskDevice.get())).values())
        .hasSize(2)
        .allSatisfy(indices -> assertThat(indices).containsOnly(0L));
  }

  @Test
  void thePriceDoesNotDependOnThePartitioning() {
    AsianCall option = new AsianCall(100, 100, 0.05f, 0.2f, 252);
    Dataset<Long> blocks = spark.range(0, 40, 1, 1);
    MonteCarlo.Estimate estimate = MonteCarlo.withKernel(option, blocks);
    assertThat(estimate)
        .isEqualTo(MonteCarlo.withKernel(option, blocks.repartition(7, col("id"))))
        .isEqualTo(MonteCarlo.withFunction(option, blocks));
    // Levy's lognormal approximation of the average gives 5.80.
    assertThat(estimate.error()).isBetween(0.05, 0.11);
    assertThat(estimate.price()).isCloseTo(5.80, within(3 * estimate.error()));
  }

  @Test
  void refusesBadColumnsOnTheDriver() {
    assertRefused(DIVIDE, "exactly one column b among [a]", "id a");
    assertRefused(DIVIDE, "exactly one column a among [a, a, b]", "id a", "id a", "id b");
    assertRefused(DIVIDE, "b is of type string", "id a", "'' b");
    assertRefused(DIVIDE, "already a column q", "id a", "id b", "id Q");
    assertRefused(DIVIDE.writing("s", StringType), "s is of type string", "id a", "id b");
    assertRefused(ColumnKernel.of(ClusterTest::negate), "adds no column", "id");
    assertThatIllegalArgumentException().isThrownBy(() -> DIVIDE.inBatchesOf(0));
  }

  /** As in the manual. */
  static final class Shapes {
    @Kernel
    static void areas(float[] radii, float[] areas) {
      for (@Parallel int i = 0; i < radii.length; i++) areas[i] = 3.1415927f * radii[i] * radii[i];
    }
  }

  @Test
  void runsTheExampleOfTheManual() {
    Dataset<Row> circles = table(2, 1, "float(id) radius");
    Dataset<Row> withAreas =
        ColumnKernel.of(b -> Call.of(Shapes::areas, b.floats("radius"), b.floats("area")))
            .reading("radius")
            .writing("area", DataTypes.FloatType)
            .applyTo(circles);
    assertThat(withAreas.collectAsList())
        .extracting(row -> row.getFloat(1))
        .containsExactly(0f, 3.1415927f);
  }

  private static void assertRefused(ColumnKernel kernel, String message, String... columns) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> kernel.applyTo(table(1, 1, columns)))
        .withMessageContaining(message);
  }

  @Test
  @Order(Integer.MAX_VALUE) // The others count on two executors.
  void survivesAKilledExecutor() {
    ColumnKernel kernel =
        ColumnKernel.of(ClusterTest::dieInMidPartition)
            .reading("id")
            .writing("square", LongType)
            .writing("attempt", IntegerType);
    Dataset<Row> input = table(400, 4, "id");
    assertThat(kernel.inBatchesOf(50).applyTo(input).collectAsList())
        .isEqualTo(input.selectExpr("id", "id * id", "if(id < 100, 1, 0)").collectAsList());
  }

  private static Call<?> dieInMidPartition(Batch batch) {
    long[] ids = batch.longs("id");
    long[] squares = batch.longs("square");
    int[] attempts = batch.ints("attempt");
    int attempt = TaskContext.getPartitionId() == 0 ? TaskContext.get().attemptNumber() : 0;
    if (ids[0] == 50 && attempt == 0) {
      Runtime.getRuntime().halt(137);
    }
    return Call.forEach(
        batch.size(),
        i -> {
          squares[i] = ids[i] * ids[i];
          attempts[i] = attempt;
        });
  }
}
