/** Linear constraints on integers, and an exact solver for them. It knows nothing of the IR. */
@NullMarked
package dev.merapi.translator.analysis.integer;

import org.jspecify.annotations.NullMarked;
