package dev.merapi.spark;

import dev.merapi.Call;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A kernel that computes new columns of a dataset from others, a batch of rows at a time, on each
 * task's {@linkplain TaskDevice device}. It is immutable.
 *
 * <pre>{@code
 * Dataset<Row> withAreas =
 *     ColumnKernel.of(b -> Call.of(Shapes::areas, b.floats("radius"), b.floats("area")))
 *         .reading("radius")
 *         .writing("area", DataTypes.FloatType)
 *         .applyTo(circles);
 * }</pre>
 *
 * <p>The kernel never sees a row with a null in a column that it reads. Such a row stays in the
 * dataset, with nulls in the new columns.
 */
public final class ColumnKernel {
  private static final int DEFAULT_BATCH_ROWS = 1 << 16;

  /** Gives a kernel its arguments. It is serialized, with all that it captures. */
  @FunctionalInterface
  public interface Binder extends Serializable {
    /** Returns the call that fills a batch's new columns. Runs on an executor's JVM. */
    Call<?> bind(Batch batch);
  }

  private final Binder binder;
  private final List<String> inputs;
  private final StructType outputs;
  private final int batchRows;

  private ColumnKernel(Binder binder, List<String> inputs, StructType outputs, int batchRows) {
    this.binder = binder;
    this.inputs = inputs;
    this.outputs = outputs;
    this.batchRows = batchRows;
  }

  /** Returns a kernel that as yet reads and writes no column. */
  public static ColumnKernel of(Binder binder) {
    return new ColumnKernel(binder, List.of(), new StructType(), DEFAULT_BATCH_ROWS);
  }

  /** Returns this kernel with more columns to read, named in the dataset's own case. */
  public ColumnKernel reading(String... columns) {
    List<String> all = Stream.concat(inputs.stream(), Stream.of(columns)).distinct().toList();
    return new ColumnKernel(binder, all, outputs, batchRows);
  }

  /** Returns this kernel with one more column to add, of a type that is primitive in Java. */
  public ColumnKernel writing(String column, DataType type) {
    return new ColumnKernel(binder, inputs, outputs.add(column, type), batchRows);
  }

  /** Returns this kernel with another limit than 65,536 on the rows that a task holds at once. */
  public ColumnKernel inBatchesOf(int rows) {
    if (rows <= 0) {
      throw new IllegalArgumentException("A batch needs at least one row, but has " + rows);
    }
    return new ColumnKernel(binder, inputs, outputs, rows);
  }

  /**
   * Returns the dataset's rows, in their order and partitions, with the new columns after their
   * own. Like any transformation, it runs when an action needs it.
   *
   * @throws IllegalArgumentException if a column to read is missing or ambiguous, a column to write
   *     exists already, or either has a type that is not primitive
   */
  public Dataset<Row> applyTo(Dataset<?> dataset) {
    if (outputs.isEmpty()) {
      throw new IllegalArgumentException("The kernel adds no column. Name one with writing().");
    }
    Dataset<Row> rows = dataset.toDF();
    StructType schema = rows.schema();
    for (StructField output : outputs.fields()) {
      // By default, Spark could not tell apart names that differ only in case.
      if (Arrays.stream(schema.fieldNames()).anyMatch(output.name()::equalsIgnoreCase)) {
        throw new IllegalArgumentException("There is already a column " + output.name());
      }
      schema = schema.add(output);
    }
    BatchMapper mapper =
        new BatchMapper(
            binder,
            columns(inputs, rows.schema()),
            columns(List.of(outputs.fieldNames()), schema),
            batchRows);
    return rows.mapPartitions(mapper, Encoders.row(schema));
  }

  private static List<PrimitiveColumn> columns(List<String> names, StructType schema) {
    return names.stream().map(name -> PrimitiveColumn.of(name, schema)).toList();
  }
}
