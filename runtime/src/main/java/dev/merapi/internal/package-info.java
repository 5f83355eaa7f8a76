/** The runtime's inner workings. Nothing in or under this package is API. */
@NullMarked
package dev.merapi.internal;

import org.jspecify.annotations.NullMarked;
