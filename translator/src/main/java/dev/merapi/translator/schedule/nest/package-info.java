/**
 * What the other scheduling packages share: a nest of parallel loops as one box of iterations, the
 * analyses of its body, and helpers that build common code.
 */
@NullMarked
package dev.merapi.translator.schedule.nest;

import org.jspecify.annotations.NullMarked;
