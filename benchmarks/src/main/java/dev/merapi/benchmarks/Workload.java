package dev.merapi.benchmarks;

import java.util.Arrays;
import java.util.List;

/**
 * One computation to time, at any size.
 *
 * @param sizes the sizes for a GPU
 * @param smallSize a size that a software driver finishes at once
 * @param tolerance the relative error that its reductions or inexact functions allow; 0 for none
 * @param hasCuda whether the CUDA baseline has a version of it
 */
record Workload(
    String name,
    Setup setup,
    List<Integer> sizes,
    int smallSize,
    double tolerance,
    boolean hasCuda) {
  /** Makes a workload's arrays, in the same order as its CUDA version does, and its job. */
  @FunctionalInterface
  interface Setup {
    Job prepare(Data data, int size);
  }

  /** A workload at one size: a row of the table. */
  record Case(Workload workload, int size) {
    Job prepare(Data data) {
      return workload.setup().prepare(data, size);
    }

    /** Returns the name that selects this case, here and in the CUDA baseline. */
    String name() {
      return workload.name() + ":" + size;
    }
  }

  /** Returns a workload that must give the JVM's bits. */
  static Workload of(String name, Setup setup, int smallSize, int... sizes) {
    return new Workload(name, setup, Arrays.stream(sizes).boxed().toList(), smallSize, 0, true);
  }

  Workload within(double relativeError) {
    return new Workload(name, setup, sizes, smallSize, relativeError, hasCuda);
  }

  Workload withoutCuda() {
    return new Workload(name, setup, sizes, smallSize, tolerance, false);
  }

  Case at(int size) {
    return new Case(this, size);
  }
}
