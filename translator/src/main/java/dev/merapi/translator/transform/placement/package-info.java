/**
 * Decides what runs on the host and what on the device, and where the arrays that device code makes
 * lie.
 */
@NullMarked
package dev.merapi.translator.transform.placement;

import org.jspecify.annotations.NullMarked;
