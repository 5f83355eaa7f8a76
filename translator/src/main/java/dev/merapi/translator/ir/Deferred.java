package dev.merapi.translator.ir;

import java.util.BitSet;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A host function that is built when first wanted. It is safe for concurrent use. */
public final class Deferred {
  private final BitSet written;
  private @Nullable Supplier<Function> maker;
  private @Nullable Function function;

  /**
   * Describes the function without building it.
   *
   * @param written which of its parameters are arrays that it may write
   */
  public Deferred(BitSet written, Supplier<Function> maker) {
    this.written = written;
    this.maker = maker;
  }

  public boolean writes(int parameter) {
    return written.get(parameter);
  }

  public synchronized Function function() {
    if (maker != null) {
      function = maker.get();
      maker = null;
    }
    return Objects.requireNonNull(function);
  }

  /** The same function after a pass, which is deferred too. */
  public Deferred then(UnaryOperator<Function> pass) {
    return new Deferred(written, () -> pass.apply(function()));
  }

  @Override
  public String toString() {
    return "deferred";
  }
}
