/**
 * Schedules as values: which ones a nest can have, and what each would cost. It builds host code
 * for its estimates, and no dispatch.
 */
@NullMarked
package dev.merapi.translator.schedule.plan;

import org.jspecify.annotations.NullMarked;
