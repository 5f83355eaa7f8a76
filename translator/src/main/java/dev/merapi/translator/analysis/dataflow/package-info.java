/**
 * How values, arrays and effects pass through the IR: one solver, and the analyses on it, such as
 * provenance, uniformity and the partial values of reductions. It reads the IR, and changes
 * nothing.
 */
@NullMarked
package dev.merapi.translator.analysis.dataflow;

import org.jspecify.annotations.NullMarked;
