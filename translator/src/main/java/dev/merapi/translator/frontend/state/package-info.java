/**
 * What variables, the stack and objects hold at one point of a method, and what a translation has
 * learnt so far.
 */
@NullMarked
package dev.merapi.translator.frontend.state;

import org.jspecify.annotations.NullMarked;
