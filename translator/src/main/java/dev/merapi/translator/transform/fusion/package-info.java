/** Runs adjacent parallel loops as one, where a test on the host shows that to be safe. */
@NullMarked
package dev.merapi.translator.transform.fusion;

import org.jspecify.annotations.NullMarked;
