package dev.merapi.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** What an executor does with a partition: a launch for each batch, as its rows are asked for. */
record BatchMapper(
    ColumnKernel.Binder binder,
    List<PrimitiveColumn> inputs,
    List<PrimitiveColumn> outputs,
    int batchRows)
    implements MapPartitionsFunction<Row, Row> {

  @Override
  public Iterator<Row> call(Iterator<Row> partition) {
    return new Iterator<>() {
      private Iterator<Row> computed = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return computed.hasNext() || partition.hasNext();
      }

      @Override
      public Row next() {
        if (!computed.hasNext()) {
          computed = withOutputs(take(partition)).iterator();
        }
        return computed.next();
      }
    };
  }

  private List<Row> take(Iterator<Row> partition) {
    List<Row> rows = new ArrayList<>();
    while (rows.size() < batchRows && partition.hasNext()) {
      rows.add(partition.next());
    }
    return rows;
  }

  private List<Row> withOutputs(List<Row> rows) {
    Batch batch = launch(rows.stream().filter(this::hasAllInputs).toList());
    List<Row> extended = new ArrayList<>(rows.size());
    int position = 0;
    for (Row row : rows) {
      Object[] values = new Object[row.length() + outputs.size()];
      for (int i = 0; i < row.length(); i++) {
        values[i] = row.get(i);
      }
      if (hasAllInputs(row)) {
        for (PrimitiveColumn output : outputs) {
          values[output.index()] =
              output.element(batch.array(output.name(), Object.class), position);
        }
        position++;
      }
      extended.add(RowFactory.create(values));
    }
    return extended;
  }

  private Batch launch(List<Row> rows) {
    Map<String, Object> arrays = new LinkedHashMap<>();
    inputs.forEach(input -> arrays.put(input.name(), input.gather(rows)));
    outputs.forEach(output -> arrays.put(output.name(), output.newArray(rows.size())));
    Batch batch = new Batch(rows.size(), arrays);
    if (!rows.isEmpty()) {
      TaskDevice.get().run(binder.bind(batch));
    }
    return batch;
  }

  private boolean hasAllInputs(Row row) {
    for (PrimitiveColumn input : inputs) {
      if (row.isNullAt(input.index())) {
        return false;
      }
    }
    return true;
  }
}
