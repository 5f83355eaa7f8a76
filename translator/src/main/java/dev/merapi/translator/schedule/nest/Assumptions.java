package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.Set;

/** Loop versioning: what a variant assumes, as one condition for the host to test at launch. */
public final class Assumptions {
  private final Builder host;
  private final Set<Value> known = new NodeSet<>();
  private Value condition = Value.TRUE;

  public Assumptions(Builder host) {
    this.host = host;
  }

  public Value condition() {
    return condition;
  }

  public void require(Value assumption) {
    if (known.add(assumption)) {
      condition = host.and(condition, assumption);
    }
  }
}
