/**
 * Inference for language models of the Llama architecture, from GGUF files. One token is one launch
 * of plain loops. It uses only the public API.
 */
@NullMarked
package dev.merapi.samples.llama;

import org.jspecify.annotations.NullMarked;
