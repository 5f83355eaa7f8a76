/** Runs methods instruction by instruction: their loops, their calls and their lambdas. */
@NullMarked
package dev.merapi.translator.frontend.bytecode;

import org.jspecify.annotations.NullMarked;
