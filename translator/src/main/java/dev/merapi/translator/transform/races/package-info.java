/**
 * Refuses the parallel loops that are shown to race, and builds the tests by which the host refuses
 * arguments that would make one race.
 */
@NullMarked
package dev.merapi.translator.transform.races;

import org.jspecify.annotations.NullMarked;
