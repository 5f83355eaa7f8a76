/**
 * Finishes grid kernels: checks that their invocations reach barriers and subgroup operations
 * together, and lowers what the front end left open. Touches only the IR.
 */
@NullMarked
package dev.merapi.translator.transform.grid;

import org.jspecify.annotations.NullMarked;
