package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.state.JavaValue;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the calls that are not inlined from class files. Each method gives the result ({@link
 * dev.merapi.translator.frontend.state.JavaValue.Null#NULL} for a void method), or null to leave
 * the call to be inlined.
 */
public interface CallExpander {
  /**
   * Expands a call by the class that it names, and again by the class that declares the method. A
   * receiver may at first still be null or a choice among objects: see {@link
   * dev.merapi.translator.frontend.heap.References#access}.
   */
  @Nullable JavaValue expand(CallSite call);

  /** Expands a virtual call by what its receiver is, which is one object and not null. */
  @Nullable JavaValue expandOnReceiver(CallSite call);
}
