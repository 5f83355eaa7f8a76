/**
 * Passes that recognise counted and parallel loops, hoist work out of them, and unroll small ones.
 */
@NullMarked
package dev.merapi.translator.transform.loops;

import org.jspecify.annotations.NullMarked;
