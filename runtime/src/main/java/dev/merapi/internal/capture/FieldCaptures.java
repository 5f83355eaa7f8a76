package dev.merapi.internal.capture;

import dev.merapi.internal.reflect.Scalars;
import dev.merapi.translator.interpreter.HeapArrays;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One field of some objects, as a queued call captured it. The objects are mostly the elements of
 * an array, and are then read in the same order, so they are hashed only if that fails.
 */
final class FieldCaptures {
  private final List<Object> holders = new ArrayList<>(1);
  private final List<InputCapture> captures = new ArrayList<>(1);
  private volatile @Nullable IdentityHashMap<Object, InputCapture> byHolder;

  void add(Object holder, InputCapture capture) {
    holders.add(holder);
    captures.add(capture);
  }

  /** Finds a capture, once all have been added. Several threads may. */
  @Nullable InputCapture find(Object holder) {
    if (holders.size() == 1) {
      return holders.get(0) == holder ? captures.get(0) : null;
    }
    IdentityHashMap<Object, InputCapture> known = byHolder;
    return (known != null ? known : index()).get(holder);
  }

  private synchronized IdentityHashMap<Object, InputCapture> index() {
    IdentityHashMap<Object, InputCapture> index = byHolder;
    if (index == null) {
      index = new IdentityHashMap<>(holders.size());
      for (int position = 0; position < holders.size(); position++) {
        index.putIfAbsent(holders.get(position), captures.get(position));
      }
      byHolder = index;
    }
    return index;
  }

  /** Fills part of a column for as long as its objects are in order, and says where that ended. */
  int copyRun(@Nullable Object[] objects, Object column, int from, int to) {
    Class<?> type = column.getClass().getComponentType();
    int index = from;
    for (; index < Math.min(to, holders.size()) && holders.get(index) == objects[index]; index++) {
      HeapArrays.store(column, index, Scalars.unbox(captures.get(index).value(), type));
    }
    return index;
  }
}
