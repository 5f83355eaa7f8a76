/**
 * Translates bytecode into one function of the IR, by running it on values that stand for what it
 * computes. Calls are inlined, objects and lambdas dissolve into their fields, and every exception
 * becomes a check. Start at {@link dev.merapi.translator.frontend.Frontend}.
 *
 * <p>Only this package and its {@code flow} use ASM. Neither loads a class of the kernel.
 */
@NullMarked
package dev.merapi.translator.frontend;

import org.jspecify.annotations.NullMarked;
