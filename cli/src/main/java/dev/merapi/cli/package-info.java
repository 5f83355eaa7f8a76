/**
 * The command-line tool, which shows what devices offer and what the translator makes of a kernel.
 *
 * <p>It may use the internals of the translator and of the runtime. It never runs a user's code.
 */
@NullMarked
package dev.merapi.cli;

import org.jspecify.annotations.NullMarked;
