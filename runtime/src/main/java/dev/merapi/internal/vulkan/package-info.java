/**
 * The interfaces of {@code dev.merapi.internal.device}, implemented on Vulkan.
 *
 * <p>This is the only package that imports LWJGL's Vulkan binding. It knows the translator's target
 * description, and nothing of kernels or arrays. Failures leave it as {@code GpuException}.
 */
@NullMarked
package dev.merapi.internal.vulkan;

import org.jspecify.annotations.NullMarked;
