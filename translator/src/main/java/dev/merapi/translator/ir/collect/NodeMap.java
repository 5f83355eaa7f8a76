package dev.merapi.translator.ir.collect;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map in one array, by linear probing. It holds no nulls, and its views are read-only copies. */
@SuppressWarnings("unchecked") // Keys are at the even indices, each followed by its value.
public final class NodeMap<K extends IrNode, V> extends AbstractMap<K, V> {
  private @Nullable Object[] table;
  private int size;

  public NodeMap() {
    this(4);
  }

  public NodeMap(int expectedSize) {
    table = new Object[8 * Integer.highestOneBit(expectedSize | 1)];
  }

  /** The index that a key has, or would be given. */
  private int indexOf(IrNode key) {
    int mask = table.length - 2;
    // A hash's high bits are its best.
    int index = key.hash >>> Integer.numberOfLeadingZeros(mask) & mask;
    for (Object found; (found = table[index]) != null; index = (index + 2) & mask) {
      if (found == key || ((key.hash & 1) != 0 && key.equals(found))) {
        break;
      }
    }
    return index;
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    return key instanceof IrNode node ? (V) table[indexOf(node) + 1] : null;
  }

  @Override
  public V getOrDefault(@Nullable Object key, V absent) {
    V value = get(key);
    return value == null ? absent : value;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return get(key) != null;
  }

  @Override
  public @Nullable V put(K key, V value) {
    int index = indexOf(key);
    V old = (V) table[index + 1];
    table[index] = key;
    table[index + 1] = value;
    if (old == null && ++size > table.length / 4) {
      grow();
    }
    return old;
  }

  private void grow() {
    @Nullable Object[] old = table;
    table = new Object[4 * old.length];
    for (int i = 0; i < old.length; i += 2) {
      move(old, i);
    }
  }

  /** Takes any entry at an index of some table, and puts it where it belongs in this one. */
  private void move(@Nullable Object[] from, int index) {
    if (from[index] instanceof IrNode key) {
      Object value = from[index + 1];
      from[index] = from[index + 1] = null;
      int to = indexOf(key);
      table[to] = key;
      table[to + 1] = value;
    }
  }

  @Override
  public @Nullable V remove(@Nullable Object key) {
    V old = get(key);
    if (old != null && key instanceof IrNode node) {
      int index = indexOf(node);
      table[index] = table[index + 1] = null;
      size--;
      // The entries that follow may have probed past this one.
      int mask = table.length - 2;
      for (int next = (index + 2) & mask; table[next] != null; next = (next + 2) & mask) {
        move(table, next);
      }
    }
    return old;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    Map<K, V> copy = new HashMap<>();
    for (int i = 0; i < table.length; i += 2) {
      if (table[i] != null) {
        copy.put((K) table[i], (V) table[i + 1]);
      }
    }
    return Collections.unmodifiableSet(copy.entrySet());
  }
}
