package dev.merapi.translator.input;

import java.util.ArrayList;
import java.util.List;

/**
 * How a launch reaches an object: from a parameter or a static field, through fields and elements.
 *
 * @param parameter the index of the entry's parameter, counting a receiver as 0; or {@link
 *     #STATIC}, in which case the first step is a static field
 */
public record AccessPath(int parameter, List<Step> steps) {
  /** Stands for the parameter of a path that starts at a static field. */
  public static final int STATIC = -1;

  /**
   * A field, or every element of an array.
   *
   * @param owner the internal name of the class that declares the field, or empty for the object's
   *     own class, which is how a lambda's captured values {@code arg$1}, {@code arg$2} are named
   */
  public record Step(String owner, String name) {
    /** The step from an array to each of its elements. */
    public static final Step ELEMENT = new Step("", "[]");

    public boolean isElement() {
      return name.equals(ELEMENT.name);
    }
  }

  public static AccessPath ofParameter(int index) {
    return new AccessPath(index, List.of());
  }

  public static AccessPath ofStatic(String owner, String name) {
    return new AccessPath(STATIC, List.of(new Step(owner, name)));
  }

  /** This path, one step further. */
  public AccessPath then(Step step) {
    List<Step> longer = new ArrayList<>(steps);
    longer.add(step);
    return new AccessPath(parameter, List.copyOf(longer));
  }

  /** A text that is equal for equal paths only. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(parameter);
    for (Step step : steps) {
      text.append(' ').append(step.owner).append('.').append(step.name);
    }
    return text.toString();
  }
}
