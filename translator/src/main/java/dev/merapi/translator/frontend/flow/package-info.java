/**
 * Turns the jumps of one method into nested statements. This is the only place where a control-flow
 * graph exists. It reads ASM's tree and knows nothing of what instructions compute.
 */
@NullMarked
package dev.merapi.translator.frontend.flow;

import org.jspecify.annotations.NullMarked;
