/**
 * Finds a call's method, and the translation that serves its arguments: precompiled, remembered or
 * made now.
 */
@NullMarked
package dev.merapi.internal.program;

import org.jspecify.annotations.NullMarked;
