/**
 * Ready-made kernels, written on the public API only.
 *
 * <p>Each takes plain or device arrays. Called from the host it launches itself on the default
 * device; called from a kernel's serial code it becomes part of that launch.
 */
@NullMarked
package dev.merapi.algorithms;

import org.jspecify.annotations.NullMarked;
