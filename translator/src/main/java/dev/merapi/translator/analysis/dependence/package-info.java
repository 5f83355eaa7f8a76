/**
 * The accesses of a parallel nest, and the search at compile time for two iterations that meet at
 * one element.
 */
@NullMarked
package dev.merapi.translator.analysis.dependence;

import org.jspecify.annotations.NullMarked;
