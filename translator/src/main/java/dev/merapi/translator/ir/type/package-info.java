/** The types of values and of array elements. */
@NullMarked
package dev.merapi.translator.ir.type;

import org.jspecify.annotations.NullMarked;
