/**
 * The mode that {@code merapi.verify} turns on: each launch is searched for races, run on the JVM,
 * run on the device, and compared. It is for debugging, and spares neither time nor memory.
 */
@NullMarked
package dev.merapi.internal.verify;

import org.jspecify.annotations.NullMarked;
