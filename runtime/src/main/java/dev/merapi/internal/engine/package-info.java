/**
 * Runs shaders on arrays: where each array lives, when it is copied, how dispatches are batched and
 * queued, and how a launch is stopped.
 *
 * <p>An {@link dev.merapi.internal.engine.Engine} stands for one device, and a {@link
 * dev.merapi.internal.engine.Launch} for one call of a kernel on it. The package reaches Vulkan
 * through {@code dev.merapi.internal.vulkan}, and knows nothing of bytecode or of host plans.
 */
@NullMarked
package dev.merapi.internal.engine;

import org.jspecify.annotations.NullMarked;
