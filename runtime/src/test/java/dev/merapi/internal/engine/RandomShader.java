package dev.merapi.internal.engine;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A seeded random dispatch over (int[] out, int small, int poison), whose constructs nest and exit
 * in any way. Barriers stand only where the whole group arrives, and an invocation faults where its
 * id is {@code poison}.
 */
final class RandomShader {
  static final int LANES = 24;
  static final int GROUPS = 2;

  /** More levels than lavapipe can nest. */
  private static final int DEEP = 90;

  /** A value that the whole group agrees on, and one of the invocation's own. */
  private record State(Value common, Value own) {
    List<Value> values() {
      return List.of(common, own);
    }
  }

  /** An exit, and the values that it carries before the state. */
  private record Way(Opcode opcode, Label label, List<Value> before) {}

  private final Builder builder = new Builder();
  private final Value out = Value.parameter(Type.I32.array());
  private final Value small = Value.parameter(Type.I32);
  private final Value poison = Value.parameter(Type.I32);
  private final Random random;
  private final boolean barriers;
  private final boolean deep;
  private Value id;

  RandomShader(long seed) {
    random = new Random(seed * 0x9e3779b97f4a7c15L);
    barriers = seed % 2 == 0;
    deep = seed % 5 < 2;
  }

  Function build() {
    builder.begin(List.of(out, small, poison));
    Label all = new Label();
    Region body =
        builder.yielding(
            List.of(),
            () -> {
              Value group = builder.emit(Opcode.GROUP_ID, 0, Type.I32);
              id =
                  builder.add(
                      builder.mul(group, LANES), builder.emit(Opcode.LOCAL_ID, 0, Type.I32));
              State start = new State(group, deep ? chain(id, DEEP) : id);
              State end = statements(start, 4, List.of(), barriers);
              if (!builder.isTerminated()) {
                builder.store(out, id, mix(end.common(), end.own()));
              }
              return List.of();
            });
    Value one = Value.of(1);
    List<Value> shape = List.of(Value.of(GROUPS), one, one, Value.of(LANES), one, one);
    builder.construct(Opcode.DISPATCH, null, all, shape, List.of(), List.of(body));
    builder.exit(Opcode.RETURN, null, List.of());
    return new Function("random", List.of(), builder.end());
  }

  /** A chain of checks and else-ifs, which few invocations leave early. */
  private Value chain(Value value, int length) {
    if (length == 0) {
      return value;
    }
    Value rare = builder.eq(id, Value.of(length + 30));
    if (length % 2 == 0) {
      builder.check(builder.not(builder.and(rare, builder.eq(id, poison))), Fault.INDEX, value, id);
      return chain(mix(value, id), length - 1);
    }
    return builder
        .ifElse(
            rare,
            () -> List.of(builder.load(out, id)),
            () -> List.of(chain(mix(value, id), length - 1)))
        .get(0);
  }

  private State statements(State start, int depth, List<Way> ways, boolean together) {
    State state = start;
    for (int count = 2 + random.nextInt(2); count > 0; count--) {
      if (together && random.nextInt(4) == 0) {
        state = new State(state.common(), statement(state, depth, List.of(), false).own());
      } else {
        state = statement(state, depth, ways, together);
      }
    }
    return state;
  }

  private State statement(State state, int depth, List<Way> ways, boolean together) {
    int choice = random.nextInt(depth == 0 ? 4 : 8);
    switch (choice) {
      case 0 -> builder.store(out, id, mix(builder.load(out, id), state.own()));
      case 1 ->
          builder.check(
              builder.or(builder.emit(Opcode.NE, id, poison), condition(state, false)),
              Fault.INDEX,
              state.own(),
              state.common());
      case 2, 3 -> {
        if (together && (choice == 2 || ways.isEmpty())) {
          builder.effect(Opcode.BARRIER, false);
        } else if (!ways.isEmpty()) {
          builder.when(condition(state, together), () -> leave(pick(ways), state));
        }
      }
      case 4 -> {
        return state(
            builder.ifElse(
                condition(state, together),
                () -> statements(state, depth - 1, ways, together).values(),
                () -> next(state).values()));
      }
      default -> {
        return labelled(
            choice == 5 ? Opcode.BLOCK : choice == 6 ? Opcode.LOOP : Opcode.FOR,
            state,
            depth - 1,
            ways,
            together);
      }
    }
    return next(state);
  }

  private State labelled(Opcode opcode, State state, int depth, List<Way> outer, boolean together) {
    Label label = new Label();
    List<Value> operands = new ArrayList<>();
    Object attribute = null;
    if (opcode == Opcode.FOR) {
      Counting.Test test = pick(List.of(Counting.Test.values()));
      Value limit = random.nextBoolean() ? small : Value.of(2);
      Value step = Value.of((1 + random.nextInt(2)) * (test.isUpward() ? 1 : -1));
      operands.addAll(
          test.isUpward() ? List.of(Value.of(0), limit, step) : List.of(limit, Value.of(0), step));
      attribute = new Counting(test, false);
    } else if (opcode == Opcode.LOOP) {
      operands.add(small);
      attribute = LoopMark.SERIAL;
    }
    List<Value> parameters =
        opcode == Opcode.BLOCK ? List.of() : Value.parametersLike(List.of(small, small, small));
    builder.begin(parameters);
    List<Way> ways = new ArrayList<>(outer);
    Way end = new Way(Opcode.BREAK, label, List.of());
    ways.add(end);
    State inside = state;
    if (opcode != Opcode.BLOCK) {
      operands.addAll(state.values());
      Value counter = parameters.get(0);
      State first = new State(mix(parameters.get(1), counter), parameters.get(2));
      if (opcode == Opcode.LOOP) {
        builder.when(builder.eq(counter, Value.of(0)), () -> leave(end, first));
      }
      ways.add(
          new Way(
              Opcode.CONTINUE,
              label,
              opcode == Opcode.LOOP ? List.of(builder.add(counter, -1)) : List.of()));
      inside = first;
    }
    State last = statements(inside, depth, ways, together);
    leave(random.nextInt(6) == 0 ? pick(ways) : ways.get(ways.size() - 1), last);
    return state(
        builder.construct(
            opcode,
            attribute,
            label,
            operands,
            Value.types(state.values()),
            List.of(builder.end())));
  }

  private void leave(Way way, State state) {
    List<Value> values = new ArrayList<>(way.before());
    values.addAll(state.values());
    builder.exit(way.opcode(), way.label(), values);
  }

  private Value condition(State state, boolean together) {
    Value bits = mix(together ? state.common() : state.own(), Value.of(random.nextInt()));
    return builder.lt(builder.mul(bits, 0x61c88647), Value.of(random.nextInt() / 2));
  }

  private State next(State state) {
    return new State(
        mix(state.common(), Value.of(random.nextInt(99))), mix(state.own(), state.common()));
  }

  private Value mix(Value a, Value b) {
    return builder.add(builder.mul(a, 31), b);
  }

  private static State state(List<Value> values) {
    return new State(values.get(0), values.get(1));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
