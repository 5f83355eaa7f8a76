/**
 * Scenarios that show how the runtime holds up in a server: many threads, many launches, shared
 * caches, stopped kernels and huge arrays. They use only the public API.
 */
@NullMarked
package dev.merapi.benchmarks.load;

import org.jspecify.annotations.NullMarked;
