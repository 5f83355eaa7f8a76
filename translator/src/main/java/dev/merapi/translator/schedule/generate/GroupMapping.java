package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode.Slab;
import java.util.List;

/** A nest shared out among groups, which may be more than the device runs at once. */
interface GroupMapping {
  /** The number of groups along each of up to three axes. */
  List<Value> groups();

  int groupSize();

  /** Builds one invocation's part of a group, and gives the reduction's values after it. */
  List<Value> run(Builder device, List<Value> group, List<Value> reduced);

  /** Which iterations along the nest's slowest axis a group takes. */
  Slab slab();
}
