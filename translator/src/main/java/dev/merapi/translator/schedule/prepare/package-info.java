/**
 * Rewrites that make a parallel loop easier to schedule. Most hold only under assumptions, which
 * the host tests at launch.
 */
@NullMarked
package dev.merapi.translator.schedule.prepare;

import org.jspecify.annotations.NullMarked;
