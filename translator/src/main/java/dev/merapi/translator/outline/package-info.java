/** Splits a scheduled kernel into its host plan and its shaders, and lays out their arguments. */
@NullMarked
package dev.merapi.translator.outline;

import org.jspecify.annotations.NullMarked;
