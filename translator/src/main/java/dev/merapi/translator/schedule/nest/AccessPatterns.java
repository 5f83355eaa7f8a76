package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How a nest's loads and stores move through memory from one iteration to the next. */
public final class AccessPatterns {
  /** An access inside a serial loop counts as this many outside it. */
  private static final int LOOP_WEIGHT = 8;

  private static final int LARGEST_RECORD = 64;

  /**
   * A load or store of an array from outside the nest, or of a row of one.
   *
   * @param axes a bit for each axis that its address depends on
   */
  private record Access(Ops.LoadOrStore instruction, Polynomial index, int axes, int depth) {
    Value array() {
      return instruction.array();
    }
  }

  private final LoopNest nest;
  private final Taint dependence;
  private final Set<Value> varying;
  private final Polynomial.Expander polynomials;
  private final List<Access> accesses = new ArrayList<>();

  public AccessPatterns(LoopNest nest) {
    this.nest = nest;
    this.dependence = new Taint(nest.body(), nest.body().parameters());
    this.varying = nest.body().definedValues();
    this.polynomials = new Polynomial.Expander(varying);
    collect(nest.body(), 0);
  }

  private void collect(Region region, int depth) {
    for (Instruction instruction : region.instructions()) {
      if (instruction instanceof Ops.LoadOrStore access) {
        Value array = access.array();
        if (!varying.contains(Aliases.origin(array, varying))) {
          int axes = dependence.of(array) | dependence.of(access.index());
          accesses.add(new Access(access, polynomials.of(access.index()), axes, depth));
        }
      }
      for (Region inner : instruction.regions()) {
        collect(inner, instruction.opcode().isLoop() ? depth + 1 : depth);
      }
    }
  }

  public Taint dependence() {
    return dependence;
  }

  /** The axes, starting with the one that adjacent invocations should take. */
  public List<Integer> order() {
    List<Integer> order = new ArrayList<>();
    for (int axis = nest.rank() - 1; axis >= 0; axis--) {
      int place = 0;
      while (place < order.size() && locality(order.get(place)) >= locality(axis)) {
        place++;
      }
      order.add(place, axis);
    }
    return order;
  }

  /** Positive if neighbours along the axis mostly touch neighbouring elements. */
  public long locality(int axis) {
    long score = 0;
    for (Access access : accesses) {
      long weight = (long) Math.pow(LOOP_WEIGHT, Math.min(access.depth, 4));
      weight *= access.instruction.opcode() == Opcode.STORE ? 2 : 1;
      Polynomial stride = access.index.coefficient(nest.index(axis));
      if (!stride.isConstant() || (dependence.of(access.array()) & 1 << axis) != 0) {
        score -= weight;
      } else if (!stride.is(0)) {
        score += Math.abs((long) stride.constant()) <= 4 ? weight : -weight;
      }
    }
    return score;
  }

  /**
   * The size of the smallest element that is accessed with a stride of 1 to 4 along the axis, or 0.
   */
  public int denseBytes(int axis) {
    int smallest = 0;
    for (Access access : accesses) {
      Polynomial stride = access.index.coefficient(nest.index(axis));
      int bytes = access.array().type().kind().bytes();
      if (stride.isConstant() && stride.constant() > 0 && stride.constant() <= 4) {
        smallest = smallest == 0 ? bytes : Math.min(smallest, bytes);
      }
    }
    return smallest;
  }

  /** The largest small constant stride along the axis, in bytes: 12 for floats at {@code 3 * i}. */
  public int recordBytes(int axis) {
    int largest = 0;
    for (Access access : accesses) {
      Polynomial stride = access.index.coefficient(nest.index(axis));
      if (stride.isConstant() && stride.constant() > 0 && stride.constant() <= LARGEST_RECORD) {
        largest = Math.max(largest, stride.constant() * access.array().type().kind().bytes());
      }
    }
    return largest;
  }

  /** How far index 0 along the axis is from an aligned run, in the access that matters most. */
  public int misalignment(int axis, int run) {
    int offset = 0;
    for (Access access : accesses) {
      if (access.index.coefficient(nest.index(axis)).is(1)) {
        offset = access.index.constant() & (run - 1);
        if (access.instruction.opcode() == Opcode.STORE) {
          break;
        }
      }
    }
    return offset;
  }

  /** Whether neighbours along the axis load the same element, at once or as in a stencil. */
  public boolean isReusedAlong(int axis) {
    Set<List<Object>> loads = new HashSet<>();
    for (Access access : accesses) {
      if (access.instruction.opcode() == Opcode.LOAD) {
        loads.add(List.of(access.array(), access.index));
      }
    }
    for (Access access : accesses) {
      Polynomial stride = access.index.coefficient(nest.index(axis));
      boolean shared = access.depth > 0 && (access.axes & 1 << axis) == 0;
      boolean stencil =
          !stride.is(0) && loads.contains(List.of(access.array(), access.index.plus(stride)));
      if (access.instruction.opcode() == Opcode.LOAD && (shared || stencil)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a serial loop loads a window that moves along the axis. */
  public boolean slidesAlong(int axis) {
    for (Access access : accesses) {
      Polynomial stride = access.index.coefficient(nest.index(axis));
      for (Value atom :
          access.depth == 0 || stride.is(0) ? Set.<Value>of() : access.index.atoms()) {
        if (isCounter(atom) && access.index.coefficient(atom).equals(stride)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isCounter(Value value) {
    return varying.contains(value)
        && value.definition() == null
        && !nest.body().parameters().contains(value);
  }

  /** Whether a serial loop touches memory. */
  public boolean inLoops() {
    for (Access access : accesses) {
      if (access.depth > 0) {
        return true;
      }
    }
    return false;
  }
}
