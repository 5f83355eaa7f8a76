/** Reflective access to a user's classes: their members, their objects and their exceptions. */
@NullMarked
package dev.merapi.internal.reflect;

import org.jspecify.annotations.NullMarked;
