/** Runs submitted calls in order on a thread of its own, and completes their futures. */
@NullMarked
package dev.merapi.internal.queue;

import org.jspecify.annotations.NullMarked;
