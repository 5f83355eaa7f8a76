package dev.merapi.internal.program;

import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.translator.input.AccessPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that a translation which failed had learnt of its launch, so that it is not repeated. */
final class FailedTranslation {
  private final List<Object> options;
  private final ClassSpace space;
  private final Map<AccessPath, Set<String>> classNames = new HashMap<>();

  FailedTranslation(Invocation invocation, LaunchOracle oracle, ClassSpace space) {
    this.options = options(invocation);
    this.space = space;
    for (AccessPath path : oracle.asked()) {
      classNames.computeIfAbsent(path, oracle::classNamesAt);
    }
  }

  /** Returns whether a translation for this launch would fail in the same way. */
  boolean recursIn(Invocation invocation, @Nullable Object[] operands) {
    LaunchOracle oracle = new LaunchOracle(operands, space);
    return options.equals(options(invocation))
        && classNames.entrySet().stream()
            .allMatch(asked -> oracle.classNamesAt(asked.getKey()).equals(asked.getValue()));
  }

  private static List<Object> options(Invocation invocation) {
    return List.of(invocation.method().name(), invocation.fastMath(), invocation.unchecked());
  }
}
