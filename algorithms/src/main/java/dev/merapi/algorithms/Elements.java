package dev.merapi.algorithms;

/** Values by index. */
@FunctionalInterface
interface Elements<T> {
  T get(int index);
}
