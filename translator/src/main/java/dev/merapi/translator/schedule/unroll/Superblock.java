package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.LoopForms;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A trace of a loop's body: the one path that reaches the next iteration, as straight-line code.
 * Every branch off it leaves the loop or faults.
 */
final class Superblock {
  /** With a longer stride, an index could overflow to the same element within one unrolled trip. */
  private static final int LONGEST_STRIDE = 1 << 22;

  /**
   * An instruction on the path, or the start or end of the branch of an IF that stays in the loop.
   */
  private record Piece(Instruction instruction, @Nullable Region staying, boolean entering) {}

  private final Instruction loop;
  private final EffectSummary.Cache summaries;
  private final Set<Value> inside;
  private final boolean guarded;
  private final List<Piece> pieces = new ArrayList<>();
  private List<Value> next = List.of();

  private Superblock(Instruction loop, EffectSummary.Cache summaries) {
    this.loop = loop;
    this.summaries = summaries;
    this.inside = loop.body().definedValues();
    this.guarded = LoopForms.isGuarded(loop, summaries);
  }

  /** The loop's trace, or null if it has several or it cannot be run speculatively. */
  static @Nullable Superblock of(Instruction loop, EffectSummary.Cache summaries) {
    Superblock path = new Superblock(loop, summaries);
    return path.follow(loop.body()) == Opcode.CONTINUE ? path : null;
  }

  /**
   * Adds a region's pieces, and says whether it goes on by YIELD or CONTINUE, or null for neither.
   */
  private @Nullable Opcode follow(Region region) {
    for (Instruction instruction : region.leading()) {
      Region staying = stayingBranch(instruction);
      pieces.add(new Piece(instruction, staying, true));
      if (staying != null) {
        Opcode exit = follow(staying);
        if (exit != Opcode.YIELD) {
          return exit;
        }
        pieces.add(new Piece(instruction, staying, false));
      } else if (!isHarmless(instruction)) {
        return null;
      }
    }
    Instruction exit = region.terminator();
    next = exit.operands();
    boolean goesOn =
        exit.opcode() == Opcode.YIELD
            || (exit.opcode() == Opcode.CONTINUE && exit.label() == loop.label());
    return goesOn ? exit.opcode() : null;
  }

  private @Nullable Region stayingBranch(Instruction instruction) {
    for (int side = 0; side < 2 && instruction instanceof Ops.If branch; side++) {
      Region leaving = branch.side(side != 0);
      if (!leaving.yields() && !summaries.of(leaving).leavesBy(Opcode.CONTINUE, loop.label())) {
        return branch.side(side == 0);
      }
    }
    return null;
  }

  private boolean isHarmless(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode.effect() == Opcode.Effect.FAULTS
        || (instruction instanceof Ops.LoadOrStore access && !inside.contains(access.array()))) {
      return true;
    }
    EffectSummary summary = summaries.of(instruction);
    boolean reads = summary.has(Opcode.LOAD) || summary.has(Opcode.ROW);
    return !summary.escapes()
        && !summary.mayFault()
        && !summary.writes()
        && !summary.has(Opcode.NEW_ARRAY)
        && !summary.has(Opcode.UNREACHABLE)
        && !(reads && guarded);
  }

  private <T extends Instruction> List<T> all(Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Piece piece : pieces) {
      if (type.isInstance(piece.instruction)) {
        found.add(type.cast(piece.instruction));
      }
    }
    return found;
  }

  /** The arrays that must not be empty, since a stray load from them reads element 0. */
  Set<Value> guardedArrays() {
    Set<Value> arrays = new LinkedHashSet<>();
    for (Ops.Load load : guarded ? all(Ops.Load.class) : List.<Ops.Load>of()) {
      arrays.add(load.array());
    }
    return arrays;
  }

  /**
   * A host condition under which no iteration of a trip reads what an earlier part of it stores.
   */
  Value storesCanWait(Builder host, Set<Value> varying) {
    Value safe = Value.TRUE;
    for (Ops.Store store : all(Ops.Store.class)) {
      boolean stored = false;
      for (Instruction other : loop.body().flatten()) {
        stored |= other == store;
        for (Value array :
            other.opcode() == Opcode.LOAD || other.opcode() == Opcode.CALL
                ? other.operands()
                : List.<Value>of()) {
          if (!stored
              && other.operands().equals(store.operands().subList(0, 2))
              && other.opcode() == Opcode.LOAD) {
            safe = host.and(safe, moves(host, store.index(), varying));
          } else if (array.type().isArray()) {
            safe = host.and(safe, Aliases.disjoint(host, store.array(), array, varying));
          }
        }
      }
      safe = host.and(safe, Value.of(!Aliases.isDeviceMade(store.array(), varying)));
    }
    return safe;
  }

  /** A host condition under which an index differs in each iteration of a trip. */
  private Value moves(Builder host, Value index, Set<Value> varying) {
    Polynomial polynomial = new Polynomial.Expander(inside).of(index);
    Value counter = loop.opcode() == Opcode.FOR ? loop.counter() : null;
    if (counter == null
        || polynomial.without(counter).mentions(inside)
        || polynomial.coefficient(counter).mentions(varying)) {
      return Value.FALSE;
    }
    Value stride = host.emit(Opcode.ABS, polynomial.coefficient(counter).build(host));
    return host.and(host.lt(Value.of(0), stride), host.lt(stride, Value.of(LONGEST_STRIDE)));
  }

  /** Several iterations along the path, one after another. */
  final class Trip {
    private final Builder builder;
    private final Rewriter rewriter;
    private final Set<Value> checked = new HashSet<>();
    private final List<List<Value>> stores = new ArrayList<>();
    private Value stays = Value.TRUE;
    private boolean passedExit;

    Trip(Builder builder, Rewriter rewriter) {
      this.builder = builder;
      this.rewriter = rewriter;
    }

    /** Whether every iteration so far really takes the path. */
    Value stays() {
      return stays;
    }

    /**
     * Builds an iteration, whose parameters the rewriter has, and gives the next carried values.
     */
    List<Value> addIteration() {
      for (Piece piece : pieces) {
        Instruction instruction = piece.instruction;
        builder.at(instruction.position());
        if (piece.staying == null) {
          step(instruction, rewriter.map(instruction.operands()));
        } else if (piece.entering) {
          Value condition = rewriter.map(((Ops.If) instruction).condition());
          pass(piece.staying == instruction.body() ? condition : builder.not(condition));
        } else {
          rewriter.bind(instruction.results(), rewriter.map(piece.staying.terminator().operands()));
        }
      }
      return rewriter.map(next);
    }

    private void pass(Value condition) {
      stays = builder.and(stays, condition);
      passedExit = true;
    }

    private void step(Instruction instruction, List<Value> operands) {
      switch (instruction.opcode()) {
        case CHECK -> pass(operands.get(0));
        case CHECK_INDEX -> {
          checked.add(operands.get(0));
          stays =
              builder.and(
                  stays, builder.emit(Opcode.UNSIGNED_LT, operands.get(0), operands.get(1)));
        }
        case LOAD -> {
          Value index = operands.get(1);
          if (passedExit || checked.contains(index)) {
            index = Indices.safeIndex(builder, operands.get(0), index);
          }
          rewriter.bind(instruction.result(), builder.load(operands.get(0), index));
        }
        case STORE -> stores.add(operands);
        default -> rewriter.copy(instruction);
      }
    }

    void makeStores() {
      for (List<Value> operands : stores) {
        builder.instruction(Opcode.STORE, null, operands, List.of());
      }
    }
  }
}
