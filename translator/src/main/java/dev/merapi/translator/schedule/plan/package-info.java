/** Schedules as values: which ones a nest can have, and what each would cost. */
@NullMarked
package dev.merapi.translator.schedule.plan;

import org.jspecify.annotations.NullMarked;
