/**
 * What a translation produces, its contract with the runtime, and its stored form.
 *
 * <p>The runtime loads this package to run a stored program, so it may use the IR but no pass, no
 * emitter and no ASM.
 */
@NullMarked
package dev.merapi.translator.program;

import org.jspecify.annotations.NullMarked;
