/**
 * Runs IR on the JVM: a program's host plan at each launch, and whole kernels in verify mode and as
 * an oracle in tests. It also carries out the check for races at launch. It depends only on the IR
 * and its analyses.
 */
@NullMarked
package dev.merapi.translator.interpreter;

import org.jspecify.annotations.NullMarked;
