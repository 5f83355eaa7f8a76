package dev.merapi.spark.sample;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import dev.merapi.Call;
import dev.merapi.spark.ColumnKernel;
import java.io.IOException;
import java.util.function.Supplier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Prices an {@link AsianCall} with a kernel and with a plain Spark function, and times both. */
public final class MonteCarlo {
  private static final AsianCall OPTION = new AsianCall(100, 100, 0.05f, 0.2f, 252);
  private static final int ROUNDS = 4;

  /** An option's value, and the standard error of that estimate. */
  public record Estimate(double price, double error) {}

  private MonteCarlo() {}

  /** Takes the number of blocks of 256 paths, and the number of partitions. */
  public static void main(String[] args) throws IOException {
    if (args.length != 2
        || !args[0].matches("[1-9]\\d{1,11}")
        || !args[1].matches("[1-9]\\d{0,5}")) {
      System.err.println("Arguments: BLOCKS (of 256 paths, at least 10) PARTITIONS");
      System.exit(2);
    }
    try (SparkSession spark = SparkSession.builder().appName("Monte Carlo").getOrCreate()) {
      Dataset<Long> blocks = spark.range(0, Long.parseLong(args[0]), 1, Integer.parseInt(args[1]));
      for (int round = 0; round < ROUNDS; round++) {
        time("kernel", () -> withKernel(OPTION, blocks));
        time("function", () -> withFunction(OPTION, blocks));
      }
    }
  }

  /** Prices an option on the executors' devices, from the blocks of paths in the column "id". */
  public static Estimate withKernel(AsianCall option, Dataset<?> blocks) {
    ColumnKernel kernel =
        ColumnKernel.of(b -> Call.of(option::simulate, b.longs("id"), b.longs("payoff")))
            .reading("id")
            .writing("payoff", DataTypes.LongType);
    return estimate(option, kernel.applyTo(blocks));
  }

  /** Does the same on the executors' JVMs, with a user-defined function. */
  public static Estimate withFunction(AsianCall option, Dataset<?> blocks) {
    UDF1<Long, Long> payoff = option::blockPayoff;
    return estimate(
        option, blocks.withColumn("payoff", udf(payoff, DataTypes.LongType).apply(col("id"))));
  }

  private static Estimate estimate(AsianCall option, Dataset<Row> blocks) {
    // Sums of decimals are exact, so their order does not matter.
    Column payoff = col("payoff").cast("decimal(18, 0)");
    Row totals = blocks.agg(count("*"), sum(payoff), sum(payoff.multiply(payoff))).first();
    long count = totals.getLong(0);
    double mean = totals.getDecimal(1).doubleValue() / count;
    double variance = totals.getDecimal(2).doubleValue() / count - mean * mean;
    double scale = option.discount() / AsianCall.PATHS_IN_BLOCK / AsianCall.TICKS_IN_UNIT;
    return new Estimate(mean * scale, Math.sqrt(variance / (count - 1)) * scale);
  }

  private static void time(String label, Supplier<Estimate> pricing) {
    long start = System.nanoTime();
    Estimate estimate = pricing.get();
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        "%-8s  price %.12f +- %.4f  %6.2f s%n", label, estimate.price(), estimate.error(), seconds);
  }
}
