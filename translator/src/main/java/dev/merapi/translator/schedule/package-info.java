/**
 * Decides how parallel loops run. A loop is rewritten by {@code prepare}, its candidate schedules
 * come from {@code plan}, and this package builds the host code that picks one at launch. {@code
 * generate} then makes its dispatches.
 *
 * <p>Throughout, {@code host} builds code that runs before a dispatch, and {@code device} the
 * dispatch's own, which may use whatever {@code host} has built.
 */
@NullMarked
package dev.merapi.translator.schedule;

import org.jspecify.annotations.NullMarked;
