package dev.merapi.translator.ir.collect;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.RandomAccess;

/** An immutable list that is one class at every length, its sublists included. */
@SuppressWarnings("unchecked") // Every element is an E.
public final class FixedList<E> extends AbstractList<E> implements RandomAccess {
  private static final FixedList<?> EMPTY = new FixedList<>(new Object[0], 0, 0);

  private final Object[] elements;
  private final int from;
  private final int size;

  private FixedList(Object[] elements, int from, int size) {
    this.elements = elements;
    this.from = from;
    this.size = size;
  }

  public static <E> FixedList<E> empty() {
    return (FixedList<E>) EMPTY;
  }

  public static <E> FixedList<E> single(E element) {
    return new FixedList<>(new Object[] {element}, 0, 1);
  }

  /** A list of an array that nothing will change again. */
  public static <E> FixedList<E> wrap(E[] elements) {
    return new FixedList<>(elements, 0, elements.length);
  }

  public static <E> FixedList<E> copyOf(List<E> list) {
    if (list instanceof FixedList<E> fixed) {
      return fixed;
    }
    return list.isEmpty() ? empty() : wrap((E[]) list.toArray());
  }

  @Override
  public E get(int index) {
    return (E) elements[from + Objects.checkIndex(index, size)];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isEmpty() {
    return size == 0;
  }

  @Override
  public List<E> subList(int start, int end) {
    Objects.checkFromToIndex(start, end, size);
    return new FixedList<>(elements, from + start, end - start);
  }

  @Override
  public Object[] toArray() {
    return Arrays.copyOfRange(elements, from, from + size, Object[].class);
  }

  @Override
  public Iterator<E> iterator() {
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < size;
      }

      @Override
      public E next() {
        if (next >= size) {
          throw new NoSuchElementException();
        }
        return (E) elements[from + next++];
      }
    };
  }

  /** As {@link #equals}, without iterators. */
  public boolean matches(FixedList<E> other) {
    boolean same = size == other.size;
    for (int i = 0; same && this != other && i < size; i++) {
      Object element = elements[from + i];
      same = element == other.get(i) || element.equals(other.get(i));
    }
    return same;
  }
}
