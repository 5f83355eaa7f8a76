/**
 * A device as the rest of the runtime sees it: found, opened when needed, self-tested, and ready to
 * begin launches, queue calls and make arrays.
 */
@NullMarked
package dev.merapi.internal.engine;

import org.jspecify.annotations.NullMarked;
