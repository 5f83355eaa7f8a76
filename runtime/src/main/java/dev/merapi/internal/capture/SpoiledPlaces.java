package dev.merapi.internal.capture;

import dev.merapi.internal.failure.Failure;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The arrays and fields that failed calls may have written, until the failures are reported. It
 * keeps neither them nor their classes alive.
 */
final class SpoiledPlaces {
  private static final class Place extends WeakReference<Object> {
    private final String fieldName;
    private final int hash;

    Place(Object holder, @Nullable Field field, @Nullable ReferenceQueue<Object> queue) {
      super(holder, queue);
      fieldName = field == null ? "" : field.getName();
      hash = System.identityHashCode(holder) ^ fieldName.hashCode();
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      Object holder = get();
      return this == other
          || (holder != null
              && other instanceof Place place
              && place.refersTo(holder)
              && place.fieldName.equals(fieldName));
    }
  }

  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private Map<Place, Failure> failures = new HashMap<>();
  private long reports;

  void add(Object holder, @Nullable Field field, Failure failure) {
    if (!failure.isReported()) {
      failures.put(new Place(holder, field, collected), failure);
    }
  }

  /** The failure of the call that last wrote an array, or a field of an object. */
  @Nullable Failure find(Object holder, @Nullable Field field) {
    return failures.isEmpty() ? null : failures.get(new Place(holder, field, null));
  }

  /** Forgets what was reported or collected, and says whether that was everything. */
  boolean prune() {
    if (failures.isEmpty()) {
      return true;
    }
    for (Reference<?> place = collected.poll(); place != null; place = collected.poll()) {
      failures.remove(place);
    }
    if (reports != Failure.reports()) {
      reports = Failure.reports();
      failures.values().removeIf(Failure::isReported);
    }
    if (failures.isEmpty()) {
      failures = new HashMap<>();
    }
    return failures.isEmpty();
  }
}
