/**
 * What a device that runs grid kernels as ordinary Java must provide. Kernels and applications have
 * no use for it.
 */
@NullMarked
package dev.merapi.kernel.spi;

import org.jspecify.annotations.NullMarked;
