/** Files that make later runs faster. Nothing here may fail a launch, and nothing knows Vulkan. */
@NullMarked
package dev.merapi.internal.cache;

import org.jspecify.annotations.NullMarked;
