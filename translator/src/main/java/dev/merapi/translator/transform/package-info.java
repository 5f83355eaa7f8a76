/**
 * Brings a kernel to one canonical form, and refuses what cannot run in parallel. {@link
 * dev.merapi.translator.transform.Pipeline} lists the passes in order; the packages below hold
 * them. They see only the IR.
 */
@NullMarked
package dev.merapi.translator.transform;

import org.jspecify.annotations.NullMarked;
