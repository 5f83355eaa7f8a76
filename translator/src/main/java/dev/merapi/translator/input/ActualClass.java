package dev.merapi.translator.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The class that an object has at launch.
 *
 * @param name its internal name, or its descriptor if it is an array; for a lambda, the class in
 *     whose source the lambda is written
 * @param lambda what the object calls, if it is a lambda or a method reference
 */
public record ActualClass(String name, @Nullable Lambda lambda) {
  /**
   * A lambda or a method reference.
   *
   * @param functionalInterface the internal name of the interface that it implements
   * @param capturedTypes the descriptors of its fields {@code arg$1}, {@code arg$2} and so on
   * @param kind the {@link java.lang.invoke.MethodHandleInfo} reference kind of the implementation
   * @param implementation null if the lambda is not serializable and so does not tell; the
   *     translator then looks for the one lambda of its class that fits
   */
  public record Lambda(
      String functionalInterface,
      List<String> capturedTypes,
      int kind,
      @Nullable MethodName implementation) {}

  /** The class of an object that is no lambda. */
  public static ActualClass named(String name) {
    return new ActualClass(name, null);
  }
}
