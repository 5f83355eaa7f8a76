/**
 * What all launches share on one open device: its allocator, its compiled shaders, and the batches
 * and status blocks through which work is submitted, awaited and stopped.
 */
@NullMarked
package dev.merapi.internal.context;

import org.jspecify.annotations.NullMarked;
