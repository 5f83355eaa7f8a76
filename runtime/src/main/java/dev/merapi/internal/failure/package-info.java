/** The failure of a submitted call, and how it is found to have reached user code. */
@NullMarked
package dev.merapi.internal.failure;

import org.jspecify.annotations.NullMarked;
