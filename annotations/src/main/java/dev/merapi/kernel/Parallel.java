package dev.merapi.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the variable of a loop whose iterations do not depend on each other, and may therefore run
 * in any order or all at once.
 *
 * <pre>{@code
 * for (@Parallel int i = 0; i < y.length; i++) y[i] = a * x[i] + y[i];
 * }</pre>
 *
 * <p>The loop is a for-each over an array, or has an {@code int} or {@code long} counter with an
 * invariant step. Up to three nest. Neither {@code break} nor {@code return} may leave one.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE_USE)
public @interface Parallel {
  /**
   * {@return whether the loop vouches that no two iterations update one element through indices
   * read from memory} Without it, such an update is refused unless the array is {@link Reduce}.
   */
  boolean disjoint() default false;
}
