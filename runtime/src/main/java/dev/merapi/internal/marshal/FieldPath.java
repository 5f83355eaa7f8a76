package dev.merapi.internal.marshal;

import dev.merapi.internal.reflect.Members;
import dev.merapi.translator.input.AccessPath.Step;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run of field steps, followed from one object after another as a launch sees them. */
final class FieldPath {
  private final List<Step> steps;
  private final HostObjects objects;

  // Neighbouring objects mostly have one class, so each step remembers the last that it met.
  private final @Nullable Class<?>[] classes;
  private final @Nullable Field[] fields;

  FieldPath(List<Step> steps, HostObjects objects) {
    this.steps = steps;
    this.objects = objects;
    this.classes = new Class<?>[steps.size()];
    this.fields = new Field[steps.size()];
  }

  /** Returns the object whose field the last step names, or null if the way ends early. */
  @Nullable Object holder(@Nullable Object start) {
    Object object = start;
    for (int step = 0; step < steps.size() - 1 && object != null; step++) {
      Field field = field(object, step);
      object = field == null ? null : objects.getReference(object, field);
    }
    return object;
  }

  /** Returns the last step's field in its holder, or null if the holder has none such. */
  @Nullable Field lastField(@Nullable Object holder) {
    return holder == null || steps.isEmpty() ? null : field(holder, steps.size() - 1);
  }

  /** Returns what the steps lead to, boxed if it is a primitive, or null if the way ends early. */
  @Nullable Object end(@Nullable Object start) {
    if (steps.isEmpty()) {
      return start;
    }
    Object holder = holder(start);
    Field field = lastField(holder);
    return field == null ? null : objects.getReference(holder, field);
  }

  private @Nullable Field field(Object object, int step) {
    if (classes[step] != object.getClass()) {
      classes[step] = object.getClass();
      fields[step] =
          Members.field(object.getClass(), steps.get(step).owner(), steps.get(step).name());
    }
    return fields[step];
  }
}
