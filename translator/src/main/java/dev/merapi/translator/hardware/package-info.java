/** What a translation needs to know of a device: its features, limits and speeds. Plain data. */
@NullMarked
package dev.merapi.translator.hardware;

import org.jspecify.annotations.NullMarked;
