package dev.merapi;

import dev.merapi.internal.ForEach;
import dev.merapi.internal.program.Invocation;

/**
 * A kernel with its arguments, ready for {@link Device#run} or {@link Device#submit}.
 *
 * <p>A call is immutable and may be run any number of times, on any device. It refers to its arrays
 * and objects, so each run sees what they hold at that time.
 *
 * @param <R> what the kernel returns, boxed; {@link Void} if nothing
 */
@SuppressWarnings({
  "overloads",
  "FunctionalInterfaceClash"
}) // A kernel's result type tells them apart.
public final class Call<R> {
  private final Invocation invocation;

  private Call(Invocation invocation) {
    this.invocation = invocation;
  }

  /** Returns this call with its kernel treated as {@code @Kernel(fastMath = true)}. */
  public Call<R> fastMath() {
    return new Call<>(invocation.withFastMath());
  }

  /** Returns this call with its kernel treated as {@code @Kernel(checked = false)}. */
  public Call<R> unchecked() {
    return new Call<>(invocation.withoutChecks());
  }

  Invocation invocation() {
    return invocation;
  }

  /** Returns the call that {@link Gpu#forEach(int, LoopBody.Of1)} makes. */
  public static Call<Void> forEach(int count, LoopBody.Of1 body) {
    return count == 1 ? of(ForEach::once, body) : of(ForEach::line, count, body);
  }

  /** Returns the call that {@link Gpu#forEach(int, int, LoopBody.Of2)} makes. */
  public static Call<Void> forEach(int width, int height, LoopBody.Of2 body) {
    return of(ForEach::plane, width, height, body);
  }

  /** Returns the call that {@link Gpu#forEach(int, int, int, LoopBody.Of3)} makes. */
  public static Call<Void> forEach(int width, int height, int depth, LoopBody.Of3 body) {
    return of(ForEach::volume, width, height, depth, body);
  }

  /** Returns the call that {@link Gpu#reduceInts} makes. */
  public static Call<Integer> reduceInts(
      int count, int initial, LoopBody.IntTerm term, LoopBody.IntCombiner combiner) {
    return of(ForEach::reduceInts, count, initial, term, combiner);
  }

  /** Returns the call that {@link Gpu#reduceLongs} makes. */
  public static Call<Long> reduceLongs(
      int count, long initial, LoopBody.LongTerm term, LoopBody.LongCombiner combiner) {
    return of(ForEach::reduceLongs, count, initial, term, combiner);
  }

  /** Returns the call that {@link Gpu#reduceFloats} makes. */
  public static Call<Float> reduceFloats(
      int count, float initial, LoopBody.FloatTerm term, LoopBody.FloatCombiner combiner) {
    return of(ForEach::reduceFloats, count, initial, term, combiner);
  }

  /** Returns the call that {@link Gpu#reduceDoubles} makes. */
  public static Call<Double> reduceDoubles(
      int count, double initial, LoopBody.DoubleTerm term, LoopBody.DoubleCombiner combiner) {
    return of(ForEach::reduceDoubles, count, initial, term, combiner);
  }

  /** Returns the call of a kernel of no arguments that returns nothing. */
  public static Call<Void> of(VoidKernel.Of0 kernel) {
    return new Call<>(Invocation.of(kernel));
  }

  /** Returns the call of a kernel of no arguments that returns a value. */
  public static <R> Call<R> of(ValueKernel.Of0<R> kernel) {
    return new Call<>(Invocation.of(kernel));
  }

  /** Returns the call of a kernel of one argument that returns nothing. */
  public static <A> Call<Void> of(VoidKernel.Of1<A> kernel, A a) {
    return new Call<>(Invocation.of(kernel, a));
  }

  /** Returns the call of a kernel of one argument that returns a value. */
  public static <A, R> Call<R> of(ValueKernel.Of1<A, R> kernel, A a) {
    return new Call<>(Invocation.of(kernel, a));
  }

  /** Returns the call of a kernel of two arguments that returns nothing. */
  public static <A, B> Call<Void> of(VoidKernel.Of2<A, B> kernel, A a, B b) {
    return new Call<>(Invocation.of(kernel, a, b));
  }

  /** Returns the call of a kernel of two arguments that returns a value. */
  public static <A, B, R> Call<R> of(ValueKernel.Of2<A, B, R> kernel, A a, B b) {
    return new Call<>(Invocation.of(kernel, a, b));
  }

  /** Returns the call of a kernel of three arguments that returns nothing. */
  public static <A, B, C> Call<Void> of(VoidKernel.Of3<A, B, C> kernel, A a, B b, C c) {
    return new Call<>(Invocation.of(kernel, a, b, c));
  }

  /** Returns the call of a kernel of three arguments that returns a value. */
  public static <A, B, C, R> Call<R> of(ValueKernel.Of3<A, B, C, R> kernel, A a, B b, C c) {
    return new Call<>(Invocation.of(kernel, a, b, c));
  }

  /** Returns the call of a kernel of four arguments that returns nothing. */
  public static <A, B, C, D> Call<Void> of(VoidKernel.Of4<A, B, C, D> kernel, A a, B b, C c, D d) {
    return new Call<>(Invocation.of(kernel, a, b, c, d));
  }

  /** Returns the call of a kernel of four arguments that returns a value. */
  public static <A, B, C, D, R> Call<R> of(
      ValueKernel.Of4<A, B, C, D, R> kernel, A a, B b, C c, D d) {
    return new Call<>(Invocation.of(kernel, a, b, c, d));
  }

  /** Returns the call of a kernel of five arguments that returns nothing. */
  public static <A, B, C, D, E> Call<Void> of(
      VoidKernel.Of5<A, B, C, D, E> kernel, A a, B b, C c, D d, E e) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e));
  }

  /** Returns the call of a kernel of five arguments that returns a value. */
  public static <A, B, C, D, E, R> Call<R> of(
      ValueKernel.Of5<A, B, C, D, E, R> kernel, A a, B b, C c, D d, E e) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e));
  }

  /** Returns the call of a kernel of six arguments that returns nothing. */
  public static <A, B, C, D, E, F> Call<Void> of(
      VoidKernel.Of6<A, B, C, D, E, F> kernel, A a, B b, C c, D d, E e, F f) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f));
  }

  /** Returns the call of a kernel of six arguments that returns a value. */
  public static <A, B, C, D, E, F, R> Call<R> of(
      ValueKernel.Of6<A, B, C, D, E, F, R> kernel, A a, B b, C c, D d, E e, F f) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f));
  }

  /** Returns the call of a kernel of seven arguments that returns nothing. */
  public static <A, B, C, D, E, F, G> Call<Void> of(
      VoidKernel.Of7<A, B, C, D, E, F, G> kernel, A a, B b, C c, D d, E e, F f, G g) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g));
  }

  /** Returns the call of a kernel of seven arguments that returns a value. */
  public static <A, B, C, D, E, F, G, R> Call<R> of(
      ValueKernel.Of7<A, B, C, D, E, F, G, R> kernel, A a, B b, C c, D d, E e, F f, G g) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g));
  }

  /** Returns the call of a kernel of eight arguments that returns nothing. */
  public static <A, B, C, D, E, F, G, H> Call<Void> of(
      VoidKernel.Of8<A, B, C, D, E, F, G, H> kernel, A a, B b, C c, D d, E e, F f, G g, H h) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h));
  }

  /** Returns the call of a kernel of eight arguments that returns a value. */
  public static <A, B, C, D, E, F, G, H, R> Call<R> of(
      ValueKernel.Of8<A, B, C, D, E, F, G, H, R> kernel, A a, B b, C c, D d, E e, F f, G g, H h) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h));
  }

  /** Returns the call of a kernel of nine arguments that returns nothing. */
  public static <A, B, C, D, E, F, G, H, I> Call<Void> of(
      VoidKernel.Of9<A, B, C, D, E, F, G, H, I> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i));
  }

  /** Returns the call of a kernel of nine arguments that returns a value. */
  public static <A, B, C, D, E, F, G, H, I, R> Call<R> of(
      ValueKernel.Of9<A, B, C, D, E, F, G, H, I, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i));
  }

  /** Returns the call of a kernel of ten arguments that returns nothing. */
  public static <A, B, C, D, E, F, G, H, I, J> Call<Void> of(
      VoidKernel.Of10<A, B, C, D, E, F, G, H, I, J> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j));
  }

  /** Returns the call of a kernel of ten arguments that returns a value. */
  public static <A, B, C, D, E, F, G, H, I, J, R> Call<R> of(
      ValueKernel.Of10<A, B, C, D, E, F, G, H, I, J, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j));
  }

  /** Returns the call of a kernel of eleven arguments that returns nothing. */
  public static <A, B, C, D, E, F, G, H, I, J, K> Call<Void> of(
      VoidKernel.Of11<A, B, C, D, E, F, G, H, I, J, K> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j, k));
  }

  /** Returns the call of a kernel of eleven arguments that returns a value. */
  public static <A, B, C, D, E, F, G, H, I, J, K, R> Call<R> of(
      ValueKernel.Of11<A, B, C, D, E, F, G, H, I, J, K, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j, k));
  }

  /** Returns the call of a kernel of twelve arguments that returns nothing. */
  public static <A, B, C, D, E, F, G, H, I, J, K, L> Call<Void> of(
      VoidKernel.Of12<A, B, C, D, E, F, G, H, I, J, K, L> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k,
      L l) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j, k, l));
  }

  /** Returns the call of a kernel of twelve arguments that returns a value. */
  public static <A, B, C, D, E, F, G, H, I, J, K, L, R> Call<R> of(
      ValueKernel.Of12<A, B, C, D, E, F, G, H, I, J, K, L, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k,
      L l) {
    return new Call<>(Invocation.of(kernel, a, b, c, d, e, f, g, h, i, j, k, l));
  }
}
