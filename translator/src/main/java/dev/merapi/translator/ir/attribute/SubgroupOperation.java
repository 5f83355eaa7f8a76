package dev.merapi.translator.ir.attribute;

import dev.merapi.kernel.Op;
import org.jspecify.annotations.Nullable;

/**
 * What the active lanes of a subgroup do together.
 *
 * @param combiner how a reduction or a scan combines; floats have only ADD and MUL
 * @param divergent whether lanes of one subgroup may have taken different paths to it
 * @param mayBeInside a loop that it follows, but that the source may have had it inside
 */
public record SubgroupOperation(
    Action action, Op combiner, boolean divergent, @Nullable Position mayBeInside) {
  /** The operations, with their operands. */
  public enum Action {
    /** (): orders the memory accesses of the lanes. */
    BARRIER,
    /** (values...): does nothing, but all lanes must get here together, with the same values. */
    AGREE,
    /** (): a bool that is true in the lowest lane. */
    ELECT,
    /** (bool). */
    ALL,
    ANY,
    /** (bool): four i32 of one bit for each lane. */
    BALLOT,
    /** (value): that of the lowest lane. */
    FIRST,
    /** (value, lane). */
    SHUFFLE,
    /** (value, mask). */
    SHUFFLE_XOR,
    /** (value). */
    REDUCE,
    INCLUSIVE_SCAN,
    EXCLUSIVE_SCAN,
    /** (value, constant cluster size). */
    CLUSTERED_REDUCE
  }

  public SubgroupOperation asDivergent() {
    return new SubgroupOperation(action, combiner, true, mayBeInside);
  }
}
