/**
 * Takes a call from a lambda and its arguments to a running program: finds the kernel's method,
 * gets its translation, and runs the plan against the caller's objects.
 *
 * <p>It may use the translator and the engine, and never Vulkan. Its path is taken by every launch,
 * so it allocates little, and holds no class of the user's longer than that class's loader lives.
 */
@NullMarked
package dev.merapi.internal.launch;

import org.jspecify.annotations.NullMarked;
