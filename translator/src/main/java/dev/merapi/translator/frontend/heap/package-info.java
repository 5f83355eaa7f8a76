/**
 * Objects and arrays: those that a kernel makes, which dissolve into values, and those that a
 * launch passes, which become reads by the host and columns.
 */
@NullMarked
package dev.merapi.translator.frontend.heap;

import org.jspecify.annotations.NullMarked;
