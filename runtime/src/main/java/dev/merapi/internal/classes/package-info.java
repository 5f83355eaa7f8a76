/**
 * Gives the class files of the code that the JVM is running, which need not be the files on disk,
 * and tells when that code is redefined.
 *
 * <p>It may use the translator's reading of class files, and LWJGL to call the JVM, but no device.
 */
@NullMarked
package dev.merapi.internal.classes;

import org.jspecify.annotations.NullMarked;
