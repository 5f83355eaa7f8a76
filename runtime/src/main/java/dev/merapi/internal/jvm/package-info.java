/**
 * Runs kernels on threads of this JVM, as their own bytecode, so that the JIT compiles them and a
 * debugger can stop in them.
 *
 * <p>A loaded class cannot be changed without an agent, so each method that matters gets a
 * <em>twin</em>: an edited copy in a new class of the same package. Touches ASM, and never Vulkan.
 */
@NullMarked
package dev.merapi.internal.jvm;

import org.jspecify.annotations.NullMarked;
