/**
 * Shows a launch's objects to the device as columns of primitives, and stores back what the kernel
 * wrote.
 */
@NullMarked
package dev.merapi.internal.marshal;

import org.jspecify.annotations.NullMarked;
