/**
 * The collections that the IR is made of and analysed with. They stand in for the JDK's, in which
 * every call of {@code hashCode} or {@code get} is too polymorphic for the JIT compiler to inline.
 */
@NullMarked
package dev.merapi.translator.ir.collect;

import org.jspecify.annotations.NullMarked;
