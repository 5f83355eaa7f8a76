package dev.merapi.translator.input;

/**
 * One kernel to translate. Its function takes the entry's receiver, if it has one, and then the
 * entry's arguments.
 *
 * @param fastMath whether the entry is taken to say {@code @Kernel(fastMath = true)}
 * @param unchecked whether it is taken to say {@code @Kernel(checked = false)}
 * @param bound how many of the function's parameters are bound to the kernel, as a receiver or as
 *     captured values; the next, if it is a {@code Grid}, makes it a grid kernel
 */
public record KernelSource(
    MethodName entry,
    ClassSource classes,
    ClassOracle oracle,
    boolean fastMath,
    boolean unchecked,
    int bound) {
  /** A kernel with the options that its annotation gives. */
  public KernelSource(MethodName entry, ClassSource classes, ClassOracle oracle) {
    this(entry, classes, oracle, false, false, 0);
  }
}
