package dev.merapi.translator.ir.attribute;

import dev.merapi.translator.input.AccessPath;
import java.util.List;

/**
 * What {@link dev.merapi.translator.ir.Opcode#GATHER} takes from the objects at the end of some
 * steps. Each step to an array's elements gives the result one dimension, so with no such step it
 * is a single value. Where a null, or an object without the next field, ends the way early, the
 * value is that for null.
 *
 * @param classes for {@link Part#CLASS}, the internal names of the classes to tell apart
 * @param written whether the kernel stores into the column, which must then go back to the objects
 *     when the launch succeeds
 */
public record Column(
    List<AccessPath.Step> steps, Part part, List<String> classes, boolean written) {
  /** A {@link Part#STATE} that says that the kernel has stored a record. */
  public static final int STORED = 2;

  /** Which fact about an object a column holds. */
  public enum Part {
    /** The field or element itself, unboxed if the column is of primitives; zero for null. */
    VALUE,
    /**
     * A byte: 0 for null, else 1. Where the kernel stores {@link #STORED}, the element becomes a
     * new record, whose components are in the columns that are one step longer.
     */
    STATE,
    /** A single bool, whatever the steps: whether any {@link #STATE} is 0 when it is gathered. */
    ANY_NULL,
    /** An enum constant's ordinal, or -1 for null. */
    ORDINAL,
    /** An int that is equal for the same object only, throughout the launch; 0 for null. */
    IDENTITY,
    /** The index of the object's class in {@code classes}, or -1. */
    CLASS
  }
}
