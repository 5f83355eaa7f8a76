/**
 * Applies kernels to the columns of Apache Spark's datasets: see {@link
 * dev.merapi.spark.ColumnKernel}. Uses Spark, and Merapi's public API only.
 */
@NullMarked
package dev.merapi.spark;

import org.jspecify.annotations.NullMarked;
