/**
 * One launch on a device: takes its plan's dispatches in order, and decides how they are batched,
 * split, streamed and awaited.
 */
@NullMarked
package dev.merapi.internal.dispatch;

import org.jspecify.annotations.NullMarked;
