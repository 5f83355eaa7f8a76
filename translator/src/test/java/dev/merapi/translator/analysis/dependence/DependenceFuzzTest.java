package dev.merapi.translator.analysis.dependence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.analysis.integer.IntegerSolver.Outcome;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Compares the analysis of random nests with what their iterations do in the interpreter. */
class DependenceFuzzTest {
  private static final int CASES = Integer.getInteger("cases", 1000);
  private static final int LENGTH = 200;
  private static final List<Opcode> BY_CONSTANT =
      List.of(
          Opcode.MUL,
          Opcode.MUL,
          Opcode.DIV,
          Opcode.REM,
          Opcode.AND,
          Opcode.OR,
          Opcode.XOR,
          Opcode.SHL,
          Opcode.SHR,
          Opcode.UNSIGNED_SHR,
          Opcode.UNSIGNED_DIV,
          Opcode.UNSIGNED_REM);
  private static final List<Opcode> BINARY =
      List.of(Opcode.ADD, Opcode.ADD, Opcode.ADD, Opcode.SUB, Opcode.MIN, Opcode.MAX, Opcode.OR);
  private static final List<Opcode> TESTS =
      List.of(Opcode.LT, Opcode.LE, Opcode.EQ, Opcode.NE, Opcode.UNSIGNED_LT);

  /** A marked loop around a serial one. Each store writes the marked loop's counter. */
  private static final class RandomNest {
    final Builder builder = new Builder();
    final Value array = Value.parameter(Type.I32.array());
    final Value length = Value.parameter(Type.I32);
    final Value size = Value.parameter(Type.I32);
    final Value counter = Value.parameter(Type.I32);
    final List<Value> leaves = new ArrayList<>(List.of(size, counter, counter));
    final Random random;
    final Function function;

    RandomNest(Random random) {
      this.random = random;
      builder.begin(List.of(array, length, size));
      Value count = builder.convert(size, Type.I64);
      Label label = new Label();
      builder.begin(List.of(counter));
      Label skip = new Label();
      builder.begin(List.of());
      if (random.nextInt(3) == 0) {
        builder.when(condition(), () -> builder.exit(Opcode.BREAK, skip, List.of()));
      }
      if (!builder.isTerminated()) {
        body();
        builder.exit(Opcode.YIELD, null, List.of());
      }
      builder.construct(Opcode.BLOCK, null, skip, List.of(), List.of(), List.of(builder.end()));
      builder.exit(Opcode.CONTINUE, label, List.of());
      builder.construct(
          Opcode.PARALLEL,
          LoopMark.PARALLEL,
          label,
          List.of(count),
          List.of(),
          List.of(builder.end()));
      builder.exit(Opcode.RETURN, null, List.of());
      function = new Function("nest", List.of(), builder.end());
    }

    private void body() {
      if (random.nextBoolean()) {
        store();
      }
      Counting.Test test = Counting.Test.values()[random.nextInt(4)];
      builder.forLoop(
          new Counting(test, false),
          leaf(),
          builder.add(leaf(), test.isUpward() ? 3 : -3),
          Value.of(random.nextInt(1, 4) * (test.isUpward() ? 1 : -1)),
          List.of(),
          (inner, carried) -> {
            leaves.addAll(List.of(inner, inner));
            builder.when(random.nextBoolean() ? condition() : Value.TRUE, this::store);
            return List.of();
          });
    }

    private void store() {
      Value index = builder.add(builder.mul(counter, random.nextInt(4)), number(random.nextInt(4)));
      builder.store(array, index, counter);
    }

    private Value condition() {
      return builder.emit(TESTS.get(random.nextInt(TESTS.size())), number(1), number(0));
    }

    private Value leaf() {
      return random.nextInt(4) == 0
          ? Value.of(random.nextInt(-3, 9))
          : leaves.get(random.nextInt(leaves.size()));
    }

    private Value number(int depth) {
      int kind = random.nextInt(10);
      if (depth == 0) {
        return leaf();
      } else if (kind == 0) {
        return builder.select(condition(), number(depth - 1), leaf());
      } else if (kind < 5) {
        return builder.emit(
            BINARY.get(random.nextInt(BINARY.size())), number(depth - 1), number(depth - 1));
      }
      int constant = kind == 5 ? random.nextInt() : random.nextInt(-4, 9);
      return builder.emit(
          BY_CONSTANT.get(random.nextInt(BY_CONSTANT.size())),
          number(depth - 1),
          kind == 6 ? size : Value.of(constant));
    }
  }

  /** Records, for each store and element, the iterations that make it. */
  private static final class Recorder implements Host {
    final Map<List<Object>, Set<Long>> writers = new HashMap<>();

    Set<Long> of(NestAccess store, long element) {
      return writers.getOrDefault(List.of(store.instruction, element), Set.of());
    }

    boolean meet(AccessPair pair) {
      for (int element = 0; element < LENGTH; element++) {
        for (long first : of(pair.store(), element)) {
          if (of(pair.other(), element).stream().anyMatch(second -> second != first)) {
            return true;
          }
        }
      }
      return false;
    }

    @Override
    public void execute(Instruction store, Frame frame) {
      writers
          .computeIfAbsent(List.of(store, frame.bits(1)), key -> new HashSet<>())
          .add(frame.bits(2));
    }

    @Override
    public Throwable fault(Fault fault, Position position, long[] arguments) {
      return new AssertionError(fault);
    }
  }

  @Test
  void agreesWithRunningEveryIteration() {
    int problems = 0;
    int independent = 0;
    int witnessed = 0;
    for (int seed = 0; seed < CASES; seed++) {
      RandomNest nest = new RandomNest(new Random(seed * 7919L));
      int size = 2 + seed % 9;
      Interpreter interpreter = new Interpreter(nest.function);
      Frame frame = interpreter.newFrame();
      frame.setParameter(2, size);
      Recorder recorder = new Recorder();
      interpreter.run(frame, recorder);

      DependenceTable table = new DependenceTable(nest.function);
      DependenceProblem.Poser atLaunch =
          new DependenceProblem.Poser(
              table, Map.of(nest.size, AffineForm.of(size), nest.length, AffineForm.of(LENGTH)));
      DependenceProblem.Poser ahead = new DependenceProblem.Poser(table, Map.of());
      for (AccessPair pair : table.pairs()) {
        problems++;
        String name = "seed " + seed;
        DependenceProblem problem = atLaunch.pose(pair);
        IntegerSolver.Answer answer = problem.solve(IntegerSolver.Pick.values()[seed % 3]);
        if (recorder.meet(pair)) {
          assertThat(answer.outcome()).as(name).isNotEqualTo(Outcome.NONE);
          assertThat(ahead.pose(pair).solve(IntegerSolver.Pick.LOW).outcome())
              .as(name)
              .isNotEqualTo(Outcome.NONE);
        }
        independent += answer.outcome() == Outcome.NONE ? 1 : 0;
        if (answer.outcome() == Outcome.FOUND && problem.isExact()) {
          witnessed++;
          DependenceProblem.Meeting meeting = problem.meeting(answer.solution());
          Long first = meeting.store().get(pair.loop());
          Long second = meeting.other().get(pair.loop());
          assertThat(first).as(name).isNotEqualTo(second);
          assertThat(recorder.of(pair.store(), meeting.element().get(0))).as(name).contains(first);
          assertThat(recorder.of(pair.other(), meeting.element().get(0))).as(name).contains(second);
        }
      }
    }
    assertThat(Math.min(independent, witnessed)).isGreaterThan(problems / 10);
    assertThat(independent + witnessed).isGreaterThan(problems * 8 / 10);
  }
}
