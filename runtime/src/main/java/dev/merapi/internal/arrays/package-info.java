/**
 * Device arrays: their storage, their typed views, and the pages through which the host reads and
 * writes elements.
 */
@NullMarked
package dev.merapi.internal.arrays;

import org.jspecify.annotations.NullMarked;
