package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.Set;

/** What a variant takes for granted, gathered into one condition for the host to test at launch. */
final class Assumptions {
  private final Builder host;
  private final Set<Value> known = new HashSet<>();
  private Value condition = Value.TRUE;

  Assumptions(Builder host) {
    this.host = host;
  }

  Value condition() {
    return condition;
  }

  void require(Value assumption) {
    if (known.add(assumption)) {
      condition = host.and(condition, assumption);
    }
  }
}
