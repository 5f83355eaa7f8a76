package dev.merapi.internal.marshal;

import dev.merapi.internal.Chunks;
import dev.merapi.translator.input.AccessPath.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects that some field steps lead to from each element of an array, or null where the way
 * ends early. The columns of nested objects share it, so that each field is read once.
 */
final class Reached {
  final @Nullable Object[] ends;

  private final List<Step> lastStep;
  private final List<Reached> further = new ArrayList<>();

  /** Starts at the elements themselves. */
  Reached(@Nullable Object[] elements) {
    this(elements, List.of());
  }

  private Reached(@Nullable Object[] ends, List<Step> lastStep) {
    this.ends = ends;
    this.lastStep = lastStep;
  }

  Reached follow(List<Step> fields, HostObjects objects) {
    Reached reached = this;
    for (Step field : fields) {
      reached = reached.followOne(List.of(field), objects);
    }
    return reached;
  }

  private Reached followOne(List<Step> step, HostObjects objects) {
    for (Reached known : further) {
      if (Columns.startsWith(known.lastStep, step)) {
        return known;
      }
    }
    Reached next = new Reached(new Object[ends.length], step);
    Chunks.run(
        ends.length,
        (from, to) -> {
          FieldPath path = new FieldPath(step, objects);
          for (int index = from; index < to; index++) {
            next.ends[index] = path.end(ends[index]);
          }
        });
    further.add(next);
    return next;
  }
}
