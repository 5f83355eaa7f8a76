package dev.merapi;

import java.io.Serializable;

/**
 * The types of a method reference or lambda that names a kernel which returns nothing.
 *
 * <p>The compiler picks one by the number of arguments, so programs rarely spell them out. They are
 * serializable only because that makes the JVM remember which method they stand for; nothing is
 * ever serialized, and captured values need not be serializable.
 */
public final class VoidKernel {
  private VoidKernel() {}

  /** A kernel of no arguments. */
  @FunctionalInterface
  public interface Of0 extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run();
  }

  /** A kernel of one argument. */
  @FunctionalInterface
  public interface Of1<A> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a);
  }

  /** A kernel of two arguments. */
  @FunctionalInterface
  public interface Of2<A, B> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b);
  }

  /** A kernel of three arguments. */
  @FunctionalInterface
  public interface Of3<A, B, C> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c);
  }

  /** A kernel of four arguments. */
  @FunctionalInterface
  public interface Of4<A, B, C, D> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d);
  }

  /** A kernel of five arguments. */
  @FunctionalInterface
  public interface Of5<A, B, C, D, E> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e);
  }

  /** A kernel of six arguments. */
  @FunctionalInterface
  public interface Of6<A, B, C, D, E, F> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f);
  }

  /** A kernel of seven arguments. */
  @FunctionalInterface
  public interface Of7<A, B, C, D, E, F, G> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g);
  }

  /** A kernel of eight arguments. */
  @FunctionalInterface
  public interface Of8<A, B, C, D, E, F, G, H> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g, H h);
  }

  /** A kernel of nine arguments. */
  @FunctionalInterface
  public interface Of9<A, B, C, D, E, F, G, H, I> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g, H h, I i);
  }

  /** A kernel of ten arguments. */
  @FunctionalInterface
  public interface Of10<A, B, C, D, E, F, G, H, I, J> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j);
  }

  /** A kernel of eleven arguments. */
  @FunctionalInterface
  public interface Of11<A, B, C, D, E, F, G, H, I, J, K> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k);
  }

  /** A kernel of twelve arguments. */
  @FunctionalInterface
  public interface Of12<A, B, C, D, E, F, G, H, I, J, K, L> extends Serializable {
    /** Calls the kernel on the JVM, in this thread. */
    void run(A a, B b, C c, D d, E e, F f, G g, H h, I i, J j, K k, L l);
  }
}
