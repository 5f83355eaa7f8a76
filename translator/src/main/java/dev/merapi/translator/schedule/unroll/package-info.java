/**
 * Rewrites of device code that run several iterations at once: unrolling, unroll-and-jam, and the
 * merging of adjacent accesses.
 */
@NullMarked
package dev.merapi.translator.schedule.unroll;

import org.jspecify.annotations.NullMarked;
