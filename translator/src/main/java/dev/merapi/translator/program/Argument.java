package dev.merapi.translator.program;

import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Type;
import org.jspecify.annotations.Nullable;

/**
 * Where one of a launch's arguments goes in the parameter block, and what the shader does to it. An
 * array is a 64-bit address, an i64 or f64 takes 64 bits, and any other scalar takes 32.
 *
 * @param offset in bytes; {@link #ABSENT} for a size, which is a specialisation constant instead
 * @param lengthOffset where an array's length goes, or {@link #ABSENT} if it is not wanted
 * @param reads whether the shader may read an element of the array, or of one of its rows
 * @param writes whether it may write one
 * @param atomics how it updates them atomically, or null if it does not. Updates of several kinds,
 *     or whose results are used, count as {@code COMPARE_AND_EXCHANGE}.
 */
public record Argument(
    Type type,
    int offset,
    int lengthOffset,
    boolean reads,
    boolean writes,
    @Nullable AtomicOperation atomics) {
  /** The offset of what is not in the parameter block. */
  public static final int ABSENT = -1;
}
