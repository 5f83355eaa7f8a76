/**
 * The constant data that instructions carry beside their operands, and their source positions. All
 * of it has a text form.
 */
@NullMarked
package dev.merapi.translator.ir.attribute;

import org.jspecify.annotations.NullMarked;
