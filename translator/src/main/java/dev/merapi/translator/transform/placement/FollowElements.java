package dev.merapi.translator.transform.placement;

import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.transform.loops.HoistInvariants;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Reads a field of one object when the host gets to it, as in {@code for (Layer layer : layers)},
 * rather than gather it from the whole array before the device can start.
 *
 * <p>Input: serial code has its place, and invariants are hoisted.
 *
 * <p>Output: where the host has the index of every read of a column, those reads are gathers from
 * the one element, outside device code. A kernel that changes any object is left as it is.
 */
public final class FollowElements extends Rewriter {
  /** The columns whose reads are replaced. */
  private final Set<Value> followed = new HashSet<>();

  /** The null tests of whole arrays that no longer spare the device a check. */
  private final Set<Value> needless = new HashSet<>();

  private final Set<Value> onDevice = new HashSet<>();

  /** The reads that are in scope, by their column and index. */
  private Map<List<Value>, Value> known = new HashMap<>();

  private FollowElements() {}

  /** The rewritten function, or the same one. */
  public static Function apply(Function function) {
    if (!function.body().contains(Opcode.GATHER)) {
      return function;
    }
    List<Instruction> code = function.body().flatten();
    for (Instruction instruction : code) {
      if (changesObjects(instruction)) {
        return function;
      }
    }
    FollowElements pass = new FollowElements();
    pass.survey(code);
    return pass.followed.isEmpty() ? function : HoistInvariants.apply(pass.run(function));
  }

  private static boolean changesObjects(Instruction instruction) {
    return switch (instruction.opcode()) {
      case PUT_FIELD -> true;
      case STORE -> ((Ops.Store) instruction).value().type().isReference();
      case GATHER -> ((Ops.Gather) instruction).column().written();
      default -> false;
    };
  }

  private void survey(List<Instruction> code) {
    Map<List<Object>, Value> states = new HashMap<>();
    Map<List<Object>, Value> nullTests = new HashMap<>();
    for (Instruction instruction : code) {
      if (instruction.isParallel()) {
        onDevice.addAll(instruction.body().definedValues());
      }
      boolean isByHost =
          isRead(instruction) && !onDevice.contains(((Ops.Access) instruction).index());
      if (!isByHost && instruction.opcode() != Opcode.LENGTH) {
        instruction.operands().forEach(followed::remove);
      }
      if (instruction instanceof Ops.Gather gather && isOfOneArray(gather.column())) {
        Column column = gather.column();
        List<Object> place = List.of(gather.source(), names(column));
        if (column.part() == Column.Part.ANY_NULL) {
          nullTests.put(place, instruction.result());
        } else {
          followed.add(instruction.result());
        }
        if (column.part() == Column.Part.STATE) {
          states.put(place, instruction.result());
        }
      }
    }
    nullTests.forEach(
        (place, test) -> {
          if (followed.contains(states.get(place))) {
            needless.add(test);
          }
        });
  }

  private static boolean isRead(Instruction instruction) {
    return instruction.opcode() == Opcode.LOAD || instruction.opcode() == Opcode.ROW;
  }

  private static boolean isOfOneArray(Column column) {
    int dimensions = 0;
    for (Step step : column.steps()) {
      dimensions += step.isElement() ? 1 : 0;
    }
    return dimensions == 1 && column.steps().get(0).isElement();
  }

  private static List<String> names(Column column) {
    List<String> names = new ArrayList<>();
    for (Step step : column.steps()) {
      Collections.addAll(names, step.owner(), step.name());
    }
    return names;
  }

  @Override
  public Region rewriteRegion(Region region) {
    Map<List<Value>, Value> outside = known;
    known = new HashMap<>(outside);
    Region rewritten = super.rewriteRegion(region);
    known = outside;
    return rewritten;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (isFollowed(instruction)) {
      bind(instruction.result(), follow((Ops.Access) instruction));
    } else if (instruction instanceof Ops.Length length && followed.contains(length.array())) {
      bind(length.result(), builder.length(map(gatherOf(length.array()).source())));
    } else if (instruction.opcode() == Opcode.GATHER && needless.contains(instruction.result())) {
      bind(instruction.result(), Value.TRUE);
    } else {
      if (instruction.isParallel()) {
        for (Instruction inner : instruction.body().flatten()) {
          if (isFollowed(inner)) {
            follow((Ops.Access) inner);
          }
        }
        builder.at(instruction.position());
      }
      copy(instruction);
    }
  }

  private boolean isFollowed(Instruction read) {
    return isRead(read) && followed.contains(((Ops.Access) read).array());
  }

  private static Ops.Gather gatherOf(Value column) {
    return Objects.requireNonNull(column.definedBy(Ops.Gather.class));
  }

  /** An element that does not exist counts as null, and the check that would refuse it stays. */
  private Value follow(Ops.Access read) {
    Value value = known.get(read.operands());
    if (value == null) {
      Ops.Gather gather = gatherOf(read.array());
      List<Value> place = List.of(gather.source(), read.index());
      Value element =
          known.computeIfAbsent(
              place, unused -> builder.rowOrNull(map(gather.source()), map(read.index())));
      Column whole = gather.column();
      List<Step> fields = List.copyOf(whole.steps().subList(1, whole.steps().size()));
      Column column = new Column(fields, whole.part(), whole.classes(), false);
      value = builder.emit(Opcode.GATHER, column, read.result().type(), element);
      known.put(read.operands(), value);
    }
    return value;
  }
}
