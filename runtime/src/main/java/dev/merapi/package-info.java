/**
 * Runs ordinary Java methods on a Vulkan GPU. Start at {@link dev.merapi.Gpu}.
 *
 * <p>This package is a facade: it touches neither Vulkan nor the translator directly.
 */
@NullMarked
package dev.merapi;

import org.jspecify.annotations.NullMarked;
