/**
 * The intermediate representation: SSA values in structured regions, for host and device code
 * alike, with its builder, text form and verifier. It depends on nothing else in the translator.
 */
@NullMarked
package dev.merapi.translator.ir;

import org.jspecify.annotations.NullMarked;
