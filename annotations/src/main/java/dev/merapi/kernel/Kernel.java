package dev.merapi.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that can be launched on a device. It holds {@link Parallel} loops, or takes a
 * {@link Grid} as its first parameter.
 *
 * <p>The options cover the helpers that the method calls, but not other kernels.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Kernel {
  /** The invocations in a group when nothing else is said. Every Vulkan device allows as many. */
  int DEFAULT_LOCAL_SIZE = 128;

  /**
   * {@return whether arithmetic may be fused, reordered and approximated, and a {@code double}
   * expression between floats computed in {@code float}}
   */
  boolean fastMath() default false;

  /** {@return whether indices are checked} Without checks, a bad index is undefined behaviour. */
  boolean checked() default true;

  /** {@return the size of a grid kernel's groups along one to three axes} */
  int[] localSize() default DEFAULT_LOCAL_SIZE;

  /** {@return the subgroup size that a grid kernel requires, or 0 to take the device's own} */
  int subgroupSize() default 0;
}
