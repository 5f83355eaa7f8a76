/**
 * All that a kernel's source mentions: annotations, device arrays and the operations of grid
 * kernels. Depends on nothing but the JDK.
 */
@NullMarked
package dev.merapi.kernel;

import org.jspecify.annotations.NullMarked;
