/**
 * The back end: turns each dispatch of a scheduled kernel into a SPIR-V compute shader.
 *
 * <p>It reads the IR and the target description, and knows nothing of bytecode or of Vulkan's API.
 * SPIR-V's numbers are compile-time constants from LWJGL, which is not needed at run time.
 */
@NullMarked
package dev.merapi.translator.backend.spirv;

import org.jspecify.annotations.NullMarked;
