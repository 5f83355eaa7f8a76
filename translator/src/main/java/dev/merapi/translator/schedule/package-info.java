/**
 * Decides how parallel loops run: each nest becomes a few dispatches, and host code that chooses
 * among them at launch. Every schedule keeps each iteration's order of operations.
 *
 * <p>Throughout, {@code host} builds code that runs before a dispatch, and {@code device} the
 * dispatch's own, which may use whatever {@code host} has built.
 */
@NullMarked
package dev.merapi.translator.schedule;

import org.jspecify.annotations.NullMarked;
