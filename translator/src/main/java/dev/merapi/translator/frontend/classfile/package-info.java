/** Reads classes, fields and methods from class files, and finds members by the JVM's rules. */
@NullMarked
package dev.merapi.translator.frontend.classfile;

import org.jspecify.annotations.NullMarked;
