package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.input.ClassSource;
import org.objectweb.asm.ClassVisitor;

/** Class files whose members are changed as they are read, which is cheaper than rewriting them. */
public interface AdaptedSource extends ClassSource {
  /** A visitor for the class with this internal name, that passes its changed members on. */
  ClassVisitor adapt(String name, ClassVisitor next);
}
