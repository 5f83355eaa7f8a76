/**
 * Gives a queued call the fields and plain arrays that a launch in its place would find, and tracks
 * those that pending calls will write.
 */
@NullMarked
package dev.merapi.internal.capture;

import org.jspecify.annotations.NullMarked;
