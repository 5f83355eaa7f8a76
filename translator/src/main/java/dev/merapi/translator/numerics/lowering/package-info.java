/**
 * Turns Java's arithmetic into instructions that mean the same on every driver, and into calls of
 * the number library, which it compiles with the front end.
 */
@NullMarked
package dev.merapi.translator.numerics.lowering;

import org.jspecify.annotations.NullMarked;
