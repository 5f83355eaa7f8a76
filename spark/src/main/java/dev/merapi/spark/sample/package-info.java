/** An application for {@code spark-submit}, written on the public API only. */
@NullMarked
package dev.merapi.spark.sample;

import org.jspecify.annotations.NullMarked;
