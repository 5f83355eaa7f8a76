package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** A nest shared out among groups, which may be more than the device runs at once. */
interface Work {
  /** The number of groups along each of up to three axes. */
  List<Value> groups();

  int groupSize();

  /** Builds one invocation's part of a group, and gives the reduction's values after it. */
  List<Value> run(Builder device, List<Value> group, List<Value> reduced);

  /** Which iterations along the nest's slowest axis a group takes. */
  Slab slab();

  /**
   * The groups numbered g along {@code groupAxis} take the indices along {@code nestAxis} from
   * {@code g * span - shift}, and {@code span} of them.
   */
  record Slab(int groupAxis, int nestAxis, Value span, int shift) {
    /** The slab of a group that takes so many adjacent ones. */
    Slab times(Builder host, Value count) {
      return new Slab(groupAxis, nestAxis, host.mul(span, count), shift);
    }
  }
}
