/**
 * Plain Java for methods of the JDK whose own code a GPU cannot run. The front end inlines it in
 * their place, so it may use only what a kernel may, and the JVM only fills its tables.
 */
@NullMarked
package dev.merapi.translator.frontend.substitutes;

import org.jspecify.annotations.NullMarked;
