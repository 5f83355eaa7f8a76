package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Vectorises memory accesses: merges loads, and stores, of adjacent elements within straight-line
 * code into wide ones, and drops repeated loads.
 *
 * <p>The result is right only under the assumptions that this adds: that arrays and strides are
 * aligned, and that arrays whose accesses pass each other do not overlap.
 */
public final class Widen extends Copier {
  private static final int WIDEST_BYTES = 16;

  /** A load or store, at {@code base + offset}, and its place in its stretch of code. */
  private record Access(Ops.LoadOrStore instruction, Polynomial base, int offset, int place) {
    Value array() {
      return instruction.array();
    }

    boolean stores() {
      return instruction.opcode() == Opcode.STORE;
    }

    // Written out, as a record's own take a process ten milliseconds to link.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Access that && instruction == that.instruction;
    }

    @Override
    public int hashCode() {
      return instruction.hashCode();
    }
  }

  /** Accesses that become one, of {@code width} elements from {@code offset}. */
  private record Merge(List<Access> members, int offset, int width) {
    Access anchor() {
      return members.get(members.get(0).stores() ? members.size() - 1 : 0);
    }
  }

  private final Builder host;
  private final Assumptions assumptions;
  private final Set<Value> varying;
  private final Polynomial.Expander polynomials;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Value, Ops.For> counters = new NodeMap<>();
  private final Map<Instruction, Merge> merges = new NodeMap<>();

  private Widen(Builder host, Region body, Assumptions assumptions) {
    this.host = host;
    this.assumptions = assumptions;
    this.varying = body.definedValues();
    this.polynomials = new Polynomial.Expander(varying);
  }

  /**
   * A dispatch's body with its accesses merged.
   *
   * @param global whether arrays other than shared ones may be assumed aligned and distinct
   */
  public static Region apply(Builder host, Region body, Assumptions assumptions, boolean global) {
    Widen pass = new Widen(host, body, assumptions);
    pass.plan(body, global);
    return pass.merges.isEmpty() ? body : pass.rewriteRegion(body);
  }

  private void plan(Region region, boolean global) {
    List<Access> stretch = new ArrayList<>();
    Quotients quotients = new Quotients(polynomials, this::assumeDivisible);
    for (Instruction instruction : region.instructions()) {
      Opcode opcode = instruction.opcode();
      if (instruction instanceof Ops.LoadOrStore access) {
        Polynomial index = polynomials.of(access.index());
        if (global && opcode == Opcode.LOAD) {
          index = quotients.share(index);
        }
        stretch.add(
            new Access(access, index.plus(-index.constant()), index.constant(), stretch.size()));
      } else if (!isTransparent(instruction)) {
        planStretch(stretch, global);
        stretch.clear();
      }
      if (instruction instanceof Ops.For loop) {
        counters.put(loop.counter(), loop);
      }
      for (Region inner : instruction.regions()) {
        plan(inner, global);
      }
    }
  }

  /** Whether accesses may move past this instruction. */
  private boolean isTransparent(Instruction instruction) {
    if (instruction.opcode().isPure() || instruction.opcode() == Opcode.ROW) {
      return true;
    }
    if (instruction.opcode() != Opcode.CALL && instruction.opcode() != Opcode.IF) {
      return false;
    }
    EffectSummary summary = summaries.of(instruction);
    return !summary.writes()
        && !summary.mayFault()
        && !summary.escapes()
        && !summary.has(Opcode.LOAD);
  }

  private void planStretch(List<Access> stretch, boolean global) {
    Map<List<Object>, List<Access>> families = new LinkedHashMap<>();
    for (Access access : stretch) {
      families
          .computeIfAbsent(
              List.of(access.array(), access.base, access.stores()), key -> new ArrayList<>())
          .add(access);
    }
    for (List<Access> family : families.values()) {
      Value array = family.get(0).array();
      for (int width = WIDEST_BYTES / array.type().kind().bytes();
          width > 0 && family.size() > 1;
          width /= 2) {
        Map<Integer, List<Access>> windows = new LinkedHashMap<>();
        for (Access access : family) {
          windows.computeIfAbsent(access.offset & -width, key -> new ArrayList<>()).add(access);
        }
        for (Map.Entry<Integer, List<Access>> window : windows.entrySet()) {
          Merge merge = new Merge(window.getValue(), window.getKey(), width);
          if (tryMerge(merge, stretch, global)) {
            family.removeAll(merge.members);
          }
        }
      }
    }
  }

  private boolean tryMerge(Merge merge, List<Access> stretch, boolean global) {
    int offsets = 0;
    for (Access member : merge.members) {
      offsets |= 1 << (member.offset - merge.offset);
    }
    Access first = merge.members.get(0);
    boolean whole = offsets == (1 << merge.width) - 1;
    if (!whole
        || merge.members.size() < 2
        || (first.stores() && merge.members.size() > merge.width)) {
      return false;
    }
    Value condition = merge.width == 1 ? Value.TRUE : isAligned(first, merge.width);
    Access last = merge.members.get(merge.members.size() - 1);
    for (int place = first.place + 1; place < last.place && !condition.is(0); place++) {
      condition = host.and(condition, mayPass(merge, stretch.get(place), stretch));
    }
    if (condition.is(0) || (!global && !condition.is(1))) {
      return false;
    }
    assumptions.require(condition);
    for (Access member : merge.members) {
      merges.put(member.instruction, merge);
    }
    return true;
  }

  /** A host condition under which the merged accesses may be moved past another access. */
  private Value mayPass(Merge merge, Access other, List<Access> stretch) {
    Access first = merge.members.get(0);
    if ((!first.stores() && !other.stores()) || merge.members.contains(other)) {
      return Value.TRUE;
    }
    if (!first.array().equals(other.array())) {
      return Aliases.disjoint(host, first.array(), other.array(), varying);
    }
    return Value.of(
        first.base.equals(other.base)
            && ((other.offset & -merge.width) != merge.offset || !rereads(merge, stretch)));
  }

  /**
   * Whether one of the merged elements is accessed again after a store to it, which fixes their
   * order.
   */
  private static boolean rereads(Merge merge, List<Access> stretch) {
    Access first = merge.members.get(0);
    int stored = 0;
    for (Access access : stretch) {
      if ((access.offset & -merge.width) == merge.offset
          && access.array().equals(first.array())
          && access.base.equals(first.base)) {
        int element = 1 << (access.offset - merge.offset);
        if ((stored & element) != 0) {
          return true;
        }
        stored |= access.stores() ? element : 0;
      }
    }
    return false;
  }

  private Value isAligned(Access access, int width) {
    Value array = Aliases.origin(access.array(), varying);
    Ops.SharedArray shared = array.definedBy(Ops.SharedArray.class);
    if (shared != null ? shared.width() < width : varying.contains(array)) {
      return Value.FALSE;
    }
    Value divisible = isDivisible(access.base, width);
    int bytes = width * array.type().kind().bytes();
    return shared != null || divisible.is(0)
        ? divisible
        : host.and(divisible, host.emit(Opcode.ALIGNED, array, Value.of(bytes)));
  }

  private boolean assumeDivisible(Polynomial polynomial, int width) {
    Value divisible = isDivisible(polynomial, width);
    if (!divisible.is(0)) {
      assumptions.require(divisible);
    }
    return !divisible.is(0);
  }

  /** A host condition under which a polynomial is always a multiple of a power of two. */
  private Value isDivisible(Polynomial polynomial, int width) {
    for (Value atom : polynomial.atoms()) {
      if (varying.contains(atom)) {
        Polynomial factor = polynomial.coefficient(atom);
        Polynomial rest = polynomial.without(atom);
        Ops.For loop = counters.get(atom);
        if (loop != null) {
          rest = rest.plus(factor.times(polynomials.of(loop.start())));
          factor = factor.times(polynomials.of(loop.step()));
        }
        return host.and(isDivisible(factor, width), isDivisible(rest, width));
      }
    }
    return host.eq(host.and(polynomial.build(host), Value.of(width - 1)), Value.of(0));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Merge merge = merges.get(instruction);
    if (merge == null) {
      copy(instruction);
      return;
    }
    Access anchor = merge.anchor();
    if (anchor.instruction != instruction) {
      return;
    }
    Value array = map(anchor.array());
    List<Value> operands =
        new ArrayList<>(
            List.of(
                array,
                builder.add(map(anchor.instruction.index()), (long) merge.offset - anchor.offset)));
    if (anchor.stores()) {
      Value[] elements = new Value[merge.width];
      for (Access member : merge.members) {
        elements[member.offset - merge.offset] = map(member.instruction.values().get(0));
      }
      Collections.addAll(operands, elements);
      builder.instruction(Opcode.STORE_WIDE, null, operands, List.of());
      return;
    }
    List<Type> types = Collections.nCopies(merge.width, array.type().loaded());
    List<Value> elements =
        builder.instruction(
            merge.width == 1 ? Opcode.LOAD : Opcode.LOAD_WIDE, null, operands, types);
    for (Access member : merge.members) {
      bind(member.instruction.result(), elements.get(member.offset - merge.offset));
    }
  }
}
