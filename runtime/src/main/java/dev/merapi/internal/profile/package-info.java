/**
 * Records where a program's time goes: as JFR events, a summary table and a trace file.
 *
 * <p>The rest of the runtime reports to {@link dev.merapi.internal.profile.Profiler}, and this
 * package uses none of its state. When profiling is off, no other class here is loaded.
 */
@NullMarked
package dev.merapi.internal.profile;

import org.jspecify.annotations.NullMarked;
