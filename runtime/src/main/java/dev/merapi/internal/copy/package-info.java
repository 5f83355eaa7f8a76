/**
 * Copies between Java's arrays or buffers and native memory, on several threads, storing only the
 * elements that changed where others may be shared. It knows no device.
 */
@NullMarked
package dev.merapi.internal.copy;

import org.jspecify.annotations.NullMarked;
