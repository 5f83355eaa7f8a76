/** A loop's test and its number of iterations. */
@NullMarked
package dev.merapi.translator.analysis.loops;

import org.jspecify.annotations.NullMarked;
