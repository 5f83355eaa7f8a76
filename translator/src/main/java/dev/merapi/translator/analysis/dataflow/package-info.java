/**
 * How values, arrays and effects pass through the IR: joins, aliases, uniformity and partial values
 * of reductions. It reads the IR, and changes nothing.
 */
@NullMarked
package dev.merapi.translator.analysis.dataflow;

import org.jspecify.annotations.NullMarked;
