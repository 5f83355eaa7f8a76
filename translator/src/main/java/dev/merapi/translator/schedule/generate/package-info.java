/** Builds the dispatches that run a nest under a schedule. */
@NullMarked
package dev.merapi.translator.schedule.generate;

import org.jspecify.annotations.NullMarked;
