/**
 * Programs that show Merapi at work, one a class, each checked against the JVM as it runs. They use
 * only the public API.
 */
@NullMarked
package dev.merapi.samples;

import org.jspecify.annotations.NullMarked;
