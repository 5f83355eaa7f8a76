/**
 * Every reason to refuse a kernel, the exception that reports one, and the observer through which a
 * translation explains itself.
 */
@NullMarked
package dev.merapi.translator.diagnostics;

import org.jspecify.annotations.NullMarked;
