/**
 * Assembles SPIR-V: words, ids, blocks, structured exits and modules, and Khronos' tools for
 * checking them.
 */
@NullMarked
package dev.merapi.translator.backend.spirv.module;

import org.jspecify.annotations.NullMarked;
