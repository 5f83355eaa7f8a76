/** Builds branches, blocks, checks and handlers, and merges the states that meet after them. */
@NullMarked
package dev.merapi.translator.frontend.control;

import org.jspecify.annotations.NullMarked;
