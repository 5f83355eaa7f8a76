/**
 * What the translator is given: an entry method, class files, and the classes of the objects that a
 * launch passes. Plain data and small interfaces, which the runtime may load without ASM.
 */
@NullMarked
package dev.merapi.translator.input;

import org.jspecify.annotations.NullMarked;
