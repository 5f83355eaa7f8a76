package dev.merapi.translator.frontend.substitutes;

import java.util.Collections;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** The comparators of {@link Collections}, whose own are constants that a launch cannot read. */
final class JdkCollections {
  private JdkCollections() {}

  static Comparator<Object> reverseOrder() {
    return reverseOrder(null);
  }

  static Comparator<Object> reverseOrder(@Nullable Comparator<Object> order) {
    return (a, b) -> JdkArrays.compare(order, b, a);
  }
}
