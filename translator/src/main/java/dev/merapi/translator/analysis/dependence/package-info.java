/**
 * The accesses of a parallel nest, and the question whether two iterations meet at one element, put
 * as integer constraints.
 */
@NullMarked
package dev.merapi.translator.analysis.dependence;

import org.jspecify.annotations.NullMarked;
