/**
 * Passes that make any function smaller or plainer, whatever runs it: folding, dead code,
 * structured exits and arrays that become values.
 */
@NullMarked
package dev.merapi.translator.transform.simplify;

import org.jspecify.annotations.NullMarked;
