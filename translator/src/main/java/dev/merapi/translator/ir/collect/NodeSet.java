package dev.merapi.translator.ir.collect;

import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys of a {@link NodeMap}. It is for tests of membership: an iterator copies it first. */
public final class NodeSet<K extends IrNode> extends AbstractSet<K> {
  private final NodeMap<K, K> members;

  public NodeSet() {
    members = new NodeMap<>();
  }

  public NodeSet(int expectedSize) {
    members = new NodeMap<>(expectedSize);
  }

  @Override
  public boolean add(K node) {
    return members.put(node, node) == null;
  }

  @Override
  public boolean contains(@Nullable Object node) {
    return members.get(node) != null;
  }

  @Override
  public boolean remove(@Nullable Object node) {
    return members.remove(node) != null;
  }

  @Override
  public boolean removeAll(Collection<?> nodes) {
    int before = size();
    for (Object node : nodes) {
      remove(node);
    }
    return size() < before;
  }

  @Override
  public Iterator<K> iterator() {
    return List.copyOf(members.keySet()).iterator();
  }

  @Override
  public int size() {
    return members.size();
  }
}
