package dev.merapi.kernel;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a local or a parameter, scalar or array, that the iterations of a {@link Parallel} loop
 * accumulate into, and allows those operations to be reordered.
 *
 * <pre>
 * &#64;Reduce float sum = 0;
 * for (&#64;Parallel int i = 0; i &lt; x.length; i++) sum += x[i] * y[i];
 * </pre>
 *
 * <p>The operation is a sum, product, minimum, maximum, and, or, or xor. The loop may not otherwise
 * read the partial value.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE_USE)
public @interface Reduce {}
