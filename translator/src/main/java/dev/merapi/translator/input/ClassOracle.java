package dev.merapi.translator.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the translator which classes a launch's objects have, where declared types do not. */
@FunctionalInterface
public interface ClassOracle {
  /** The oracle of a build, where there is no launch to look at. */
  ClassOracle UNKNOWN = path -> null;

  /**
   * The distinct classes of the objects at a path, leaving out nulls. There can be several only
   * where the path goes through an array. Returns null if they are not known.
   */
  @Nullable List<ActualClass> classesAt(AccessPath path);
}
