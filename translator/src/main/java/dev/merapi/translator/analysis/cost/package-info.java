/** Estimates of how long device code runs and how deep it nests. */
@NullMarked
package dev.merapi.translator.analysis.cost;

import org.jspecify.annotations.NullMarked;
