/**
 * A path tracer in everyday Java: records, enums, small objects and a tree. It keeps to exact
 * operations, so a device gives the JVM's picture bit for bit. It uses only the kernel annotations.
 */
@NullMarked
package dev.merapi.samples.tracer;

import org.jspecify.annotations.NullMarked;
