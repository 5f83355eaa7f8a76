/**
 * Indices as polynomials, and the host code that bounds them at launch, so that checks can be
 * proved.
 */
@NullMarked
package dev.merapi.translator.analysis.ranges;

import org.jspecify.annotations.NullMarked;
