package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A variable, a field or a part in a {@link Template}: either a number, or the references that it
 * may hold.
 */
final class TemplateSlot {
  /** A number, on which the states that meet may differ. */
  static final class Cell {
    final Value first;
    boolean varies;

    /** The value in the state last absorbed, unless that had no use for this cell. */
    @Nullable Value given;

    Value merged;

    Cell(Value first) {
      this.first = first;
      this.merged = first;
    }
  }

  /** The references of one shape, and whether the slot holds one of them. */
  static final class Option {
    JavaValue sample;
    final int shapeHash;
    final TemplateSlot guard = new TemplateSlot();
    final List<TemplateSlot> parts = new ArrayList<>();

    Option(JavaValue sample, int shapeHash) {
      this.sample = sample;
      this.shapeHash = shapeHash;
    }
  }

  @Nullable Cell number;
  final List<Option> options = new ArrayList<>(1);

  /** Lets the number vary, or all those of the records that the slot may hold. */
  void vary() {
    if (number != null) {
      number.varies = true;
    }
    for (Option option : options) {
      if (option.sample instanceof Frozen frozen) {
        option.sample = frozen.anonymous();
        for (TemplateSlot part : option.parts) {
          part.vary();
        }
      }
    }
  }

  /** What the slot holds once its cells have their merged values. */
  JavaValue build() {
    if (number != null) {
      return new Primitive(number.merged);
    }
    List<Value> guards = new ArrayList<>();
    List<JavaValue> references = new ArrayList<>();
    for (Option option : options) {
      guards.add(JavaValue.valueOf(option.guard.build()));
      references.add(
          option.sample instanceof Composite sample
              ? sample.with(buildAll(option.parts))
              : option.sample);
    }
    return references.size() == 1 ? references.get(0) : new Choice(guards, references);
  }

  static List<JavaValue> buildAll(List<TemplateSlot> slots) {
    List<JavaValue> values = new ArrayList<>(slots.size());
    for (TemplateSlot slot : slots) {
      values.add(slot.build());
    }
    return values;
  }
}
