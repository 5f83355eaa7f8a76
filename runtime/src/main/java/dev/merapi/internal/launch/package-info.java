/**
 * Runs a program's host plan against the caller's objects and an engine, at once or from the queue.
 */
@NullMarked
package dev.merapi.internal.launch;

import org.jspecify.annotations.NullMarked;
