/**
 * What the runtime needs of a device: pooled memory, pipelines and batches of commands.
 *
 * <p>It knows the translator's target description, and nothing of Vulkan, kernels or arrays.
 * Failures leave it as {@code GpuException}.
 */
@NullMarked
package dev.merapi.internal.device;

import org.jspecify.annotations.NullMarked;
