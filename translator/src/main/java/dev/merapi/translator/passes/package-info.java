/**
 * The passes between the front end and the scheduler, which bring a kernel to one canonical form
 * and refuse what cannot run in parallel. They see only the IR, and know nothing of the device.
 */
@NullMarked
package dev.merapi.translator.passes;

import org.jspecify.annotations.NullMarked;
