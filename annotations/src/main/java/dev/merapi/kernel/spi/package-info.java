/**
 * What the runtime provides so that grid kernels and atomics run as ordinary Java. Kernels and
 * applications have no use for it.
 */
@NullMarked
package dev.merapi.kernel.spi;

import org.jspecify.annotations.NullMarked;
