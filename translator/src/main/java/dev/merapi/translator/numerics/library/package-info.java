/**
 * Java's arithmetic and {@link Math}, written in Java for the device. The translator compiles these
 * methods with its own front end, and puts them where a kernel needs more than one instruction.
 *
 * <p>Code here may use only itself, {@link dev.merapi.translator.numerics.library.Hardware} and
 * exact JDK methods, and it cannot fault. Its casts are the hardware's: an inexact one may round
 * either way, and one to an integer must be in range. Both sides of a conditional expression are
 * evaluated unless one is marked out of line.
 *
 * <p>Each algorithm is written once, on doubles. Its form for floats is the same bytecode with
 * every {@code double} read as a {@code float} and every {@code long} as an {@code int}, and so
 * does no double arithmetic. {@code Precision} gives what differs by more than a constant's
 * rounding. Code that needs a true long for floats too is in the classes that {@code FloatForm}
 * leaves alone.
 *
 * <p>{@code SoftwareDoubles} and {@code SoftwareQuotients} stand in for the instructions of a
 * device that has no doubles, so none of their methods may use the operation that it replaces.
 *
 * <p>Each polynomial is a minimax fit for the relative error of the function that it serves, with
 * its coefficients rounded one at a time and the rest fitted again.
 */
@NullMarked
package dev.merapi.translator.numerics.library;

import org.jspecify.annotations.NullMarked;
