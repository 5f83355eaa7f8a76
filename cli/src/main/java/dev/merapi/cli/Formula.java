package dev.merapi.cli;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Says how a plan computes a value from the kernel's parameters, where that is short. */
final class Formula {
  private static final int MAX_OPERATIONS = 16;

  private final Function plan;
  private int operations;

  private Formula(Function plan) {
    this.plan = plan;
  }

  static String of(Value value, Function plan) {
    String formula = new Formula(plan).write(value);
    return formula == null ? "computed by the plan" : formula;
  }

  private @Nullable String write(Value value) {
    Instruction definition = value.definition();
    if (value.isConstant()) {
      return value.toString();
    } else if (definition == null) {
      int parameter = plan.parameters().indexOf(value);
      return parameter < 0 ? null : "parameter " + parameter;
    }
    StringJoiner call = ++operations > MAX_OPERATIONS ? null : brackets(definition);
    for (Value operand : definition.operands()) {
      String written = call == null ? null : write(operand);
      if (call == null || written == null) {
        return null;
      }
      call.add(written);
    }
    return call == null ? null : call.toString();
  }

  /** What goes around an instruction's operands, or null if only the plan can tell. */
  private static @Nullable StringJoiner brackets(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (opcode == Opcode.LENGTH) {
      return new StringJoiner("", "length of ", "");
    } else if (opcode == Opcode.GET_FIELD) {
      return new StringJoiner("", ((Ops.Field) instruction).member().name() + " of ", "");
    } else if (!opcode.isPure() || instruction.attribute() != null) {
      return null;
    }
    Object name = opcode == Opcode.CONVERT ? instruction.result().type() : opcode;
    return new StringJoiner(", ", name.toString().toLowerCase(Locale.ROOT) + "(", ")");
  }
}
