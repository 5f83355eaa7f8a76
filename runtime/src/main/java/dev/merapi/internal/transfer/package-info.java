/** Copies between the host and a device's memory, in place or through staging memory. */
@NullMarked
package dev.merapi.internal.transfer;

import org.jspecify.annotations.NullMarked;
