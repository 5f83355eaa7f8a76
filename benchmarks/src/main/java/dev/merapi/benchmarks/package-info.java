/**
 * Times workloads through the public API, checks each against the JVM, and prints it beside the
 * same loop in CUDA. The CUDA versions are resources of this package, under the workloads' names.
 */
@NullMarked
package dev.merapi.benchmarks;

import org.jspecify.annotations.NullMarked;
