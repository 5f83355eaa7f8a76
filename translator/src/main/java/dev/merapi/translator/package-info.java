/**
 * Translates a kernel's bytecode to a host plan and SPIR-V. It is a pure function of class bytes,
 * an entry method and a target, and knows nothing of Vulkan's API or of javac.
 */
@NullMarked
package dev.merapi.translator;

import org.jspecify.annotations.NullMarked;
