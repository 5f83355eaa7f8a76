/**
 * The javac plug-in that reports a kernel's errors at compile time, and precompiles it to SPIR-V.
 *
 * <p>It may use the translator and javac's supported API, and never the runtime. It is only ever an
 * early warning and a saving: the runtime translates whatever it finds no fresh program for.
 */
@NullMarked
package dev.merapi.processor;

import org.jspecify.annotations.NullMarked;
