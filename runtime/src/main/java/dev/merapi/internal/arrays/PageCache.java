package dev.merapi.internal.arrays;

import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The pages that the host holds of one device array. All but {@link #findShown} happens under the
 * lock of the array's {@link ArrayStorage}.
 */
final class PageCache {
  private static final @Nullable Page[] NONE = new Page[0];
  private static final int MOST_READ_AHEAD = 256;

  private final List<Page> held = new ArrayList<>();
  private final Kind kind;
  private final int length;
  private @Nullable Page[] table = NONE;
  private @Nullable Page[] shown = NONE;
  private int expected = -1;
  private int readAhead;

  PageCache(Kind kind, int length) {
    this.kind = kind;
    this.length = length;
  }

  /** The page that holds an element, or null. */
  @Nullable Page find(int index) {
    return find(table, index);
  }

  /** As {@link #find(int)}, without the lock, and null while the pages are hidden. */
  @Nullable Page findShown(int index) {
    return find(shown, index);
  }

  /** Sends every access down the slow path, where it waits for queued calls. */
  void hide() {
    shown = NONE;
  }

  void show() {
    shown = table;
  }

  private static @Nullable Page find(@Nullable Page[] pages, int index) {
    int number = index >>> Page.SHIFT;
    return number < pages.length ? pages[number] : null;
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  /** The page that holds an element, for an array that has no device: a new one is all zeros. */
  Page findOrZero(int index) {
    Page page = find(index);
    if (page == null) {
      int start = index & ~Page.MASK;
      page = new Page(newData(start), start, false);
      add(page);
    }
    return page;
  }

  /**
   * Reads the missing page that holds an element, and more the longer the host reads in order.
   *
   * @return the bytes read
   */
  long load(int index, Memory memory, Transfers transfers, boolean mayBeStale) {
    int first = index & ~Page.MASK;
    readAhead = first == expected ? Math.min(2 * readAhead, MOST_READ_AHEAD) : 1;
    List<Object> loaded = new ArrayList<>();
    long start = first;
    while (loaded.size() < readAhead && start < length && find((int) start) == null) {
      Object data = newData((int) start);
      transfers.download(data, 0, Array.getLength(data), kind, memory, start * kind.bytes());
      loaded.add(data);
      start += Page.LENGTH;
    }
    transfers.finish();
    for (int i = 0; i < loaded.size(); i++) {
      add(new Page(loaded.get(i), first + i * Page.LENGTH, mayBeStale));
    }
    expected = (int) start;
    return (Math.min(start, length) - first) * kind.bytes();
  }

  private Object newData(int start) {
    return HeapArrays.allocate(kind, Math.min(Page.LENGTH, length - start));
  }

  private void add(Page page) {
    if (table == NONE) {
      table = new Page[(length >>> Page.SHIFT) + 1];
    }
    table[page.start >>> Page.SHIFT] = page;
    held.add(page);
  }

  /**
   * Writes what the host has set to the device, and drops the pages unless that fails.
   *
   * @param whole whether to write unmarked elements too, because the memory is new
   */
  void writeBack(Memory memory, Transfers transfers, boolean whole) {
    for (Page page : held) {
      BitSet changed = page.retire();
      changed.set(0, whole ? page.length : 0);
      int from = changed.nextSetBit(0);
      while (from >= 0) {
        int to = changed.nextClearBit(from);
        long offset = (long) (page.start + from) * kind.bytes();
        transfers.upload(page.data, from, to - from, kind, memory, offset);
        from = changed.nextSetBit(to);
      }
    }
    transfers.finish();
    clear();
  }

  void clear() {
    for (Page page : held) {
      table[page.start >>> Page.SHIFT] = null;
    }
    held.clear();
    expected = -1;
  }
}
