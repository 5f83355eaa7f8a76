/**
 * Where each array of a launch lies on the device, and which of its elements must be copied up or
 * back.
 */
@NullMarked
package dev.merapi.internal.residency;

import org.jspecify.annotations.NullMarked;
