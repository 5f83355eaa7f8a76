/**
 * Recognises the updates of {@code @Reduce} variables and arrays, and gives them a form whose order
 * does not matter.
 */
@NullMarked
package dev.merapi.translator.transform.reductions;

import org.jspecify.annotations.NullMarked;
