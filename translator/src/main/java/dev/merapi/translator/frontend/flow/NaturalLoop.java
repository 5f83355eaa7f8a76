package dev.merapi.translator.frontend.flow;

import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A natural loop: a header, and the blocks from which control can return to it. */
public final class NaturalLoop {
  final BasicBlock header;
  final Set<BasicBlock> members = new LinkedHashSet<>();
  final List<BasicBlock> latches = new ArrayList<>();
  final BitSet assigned = new BitSet();
  boolean storesReferences;
  LoopMark mark = LoopMark.SERIAL;

  /** The instructions that the members span. */
  int start;

  int end;

  NaturalLoop(BasicBlock header) {
    this.header = header;
    this.start = header.start;
    add(header);
  }

  boolean add(BasicBlock block) {
    start = Math.min(start, block.start);
    end = Math.max(end, block.end);
    return members.add(block);
  }

  public BasicBlock header() {
    return header;
  }

  /** Whether a local variable may be written between one visit of the header and the next. */
  public boolean assigns(int slot) {
    return assigned.get(slot);
  }

  /** Whether its own code stores into an array of references. */
  public boolean storesReferences() {
    return storesReferences;
  }

  public LoopMark mark() {
    return mark;
  }
}
