/**
 * Builds the dispatches that run a nest under a schedule. What it makes depends on the nest, the
 * schedule and the target alone, so it can run long after the rest of a translation.
 */
@NullMarked
package dev.merapi.translator.schedule.generate;

import org.jspecify.annotations.NullMarked;
