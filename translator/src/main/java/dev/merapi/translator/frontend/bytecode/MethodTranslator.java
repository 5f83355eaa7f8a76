package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Control;
import dev.merapi.translator.frontend.control.Owners;
import dev.merapi.translator.frontend.flow.BasicBlock;
import dev.merapi.translator.frontend.flow.JumpCondition;
import dev.merapi.translator.frontend.flow.NaturalLoop;
import dev.merapi.translator.frontend.flow.OpenLoops;
import dev.merapi.translator.frontend.flow.Statement;
import dev.merapi.translator.frontend.flow.StructuredMethod;
import dev.merapi.translator.frontend.flow.UnstructuredException;
import dev.merapi.translator.frontend.heap.KeptArray;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Translates the statements of one inlined call, from the machine's current state. */
final class MethodTranslator {
  private final BytecodeMachine machine;
  private final Control control;
  private final Activation activation;
  private final StructuredMethod method;
  private final Bytecodes bytecodes;
  private final Map<BasicBlock, Control.Join> blocks = new HashMap<>();
  private final Map<NaturalLoop, Control.Join> breaks = new HashMap<>();
  private final Map<NaturalLoop, Control.Join> continues = new HashMap<>();
  private final Map<Integer, Control.Join> handlers = new HashMap<>();
  private final Map<NaturalLoop, KeptArray> keptArrays = new HashMap<>();
  private Position position = Position.UNKNOWN;
  private int line = -1;
  private final @Nullable Position callersOpenLoop;
  private int @Nullable [] openLoops;

  MethodTranslator(BytecodeMachine machine) {
    this.machine = machine;
    this.control = machine.control;
    this.activation = machine.state.activation;
    this.method = structure();
    this.callersOpenLoop = machine.grid == null ? null : machine.grid.openLoop;
    this.bytecodes = new Bytecodes(machine);
  }

  private StructuredMethod structure() {
    JavaMethod callee = activation.method();
    try {
      return callee.structured(machine.findings.catching.contains(callee));
    } catch (UnstructuredException e) {
      machine.builder.at(activation.position(callee.code().line(e.index())));
      throw switch (e.reason()) {
        case UNSTRUCTURED -> new Refusal(Diagnostic.UNSTRUCTURED, callee);
        case TOO_DEEP -> new Refusal(Diagnostic.TOO_DEEP, StructuredMethod.MAX_NESTING);
        case MISPLACED_MARK -> new Refusal(Diagnostic.MISPLACED_PARALLEL);
      };
    }
  }

  /** Runs the method, which leaves its result, if it has one, on the stack. */
  void run() {
    moveTo(0);
    for (int slot = 0; slot < machine.state.locals.length; slot++) {
      markReduced(slot, 0, false);
    }
    run(method.statements());
  }

  private void moveTo(int index) {
    boolean hasHandlers = !activation.method().node().tryCatchBlocks.isEmpty();
    if (hasHandlers || line != method.code().line(index)) {
      line = method.code().line(index);
      position = activation.position(line);
    }
    if (hasHandlers) {
      machine.handlers.note(position, activation.method(), index, handlers);
    }
    machine.builder.at(position);
    machine.state.index = index;
    if (machine.grid != null) {
      machine.grid.openLoop = openLoop(index);
    }
  }

  private @Nullable Position openLoop(int index) {
    if (openLoops == null) {
      openLoops = OpenLoops.headers(method.code());
    }
    return openLoops[index] == OpenLoops.NONE
        ? callersOpenLoop
        : activation.position(method.code().line(openLoops[index]));
  }

  private void run(List<Statement> statements) {
    for (Statement statement : statements) {
      run(statement);
    }
  }

  private void run(Statement statement) {
    if (statement instanceof Statement.Code code) {
      run(code.block());
    } else if (statement instanceof Statement.If branch) {
      control.branch(
          evaluate(branch.condition()),
          () -> run(branch.then()),
          () -> run(branch.otherwise()),
          branch.next());
    } else if (statement instanceof Statement.Block block) {
      control.block(
          join -> {
            blocks.put(block.next(), join);
            if (block.next().isHandler()) {
              handlers.put(block.next().start(), join);
            }
            run(block.body());
          },
          block.next());
    } else if (statement instanceof Statement.Repeat repeat) {
      run(repeat);
    } else if (statement instanceof Statement.Leave leave) {
      throw jump(Opcode.BREAK, blocks.get(leave.next()));
    } else if (statement instanceof Statement.Break exit) {
      throw jump(Opcode.BREAK, breaks.get(exit.loop()));
    } else {
      NaturalLoop loop = ((Statement.Continue) statement).loop();
      Owners.mergeAlternatives(machine, loop.header());
      KeptArray kept = keptArrays.get(loop);
      if (kept != null) {
        kept.keep();
      }
      throw jump(
          machine.findings.unrolls(loop) ? Opcode.BREAK : Opcode.CONTINUE, continues.get(loop));
    }
  }

  private UnreachableCode jump(Opcode opcode, Control.@Nullable Join target) {
    return control.jump(opcode, Objects.requireNonNull(target));
  }

  private void run(BasicBlock block) {
    if (!machine.findings.throwsForHost.isEmpty()
        && machine.findings.throwsForHost.contains(
            new Findings.Site(activation.method(), block.start()))) {
      throw new ThrowPath(machine, this::moveTo).run(block.start());
    }
    machine.count(block.end() - block.start());
    machine.budget.spend((long) WorkBudget.INSTRUCTION * (block.end() - block.start()));
    for (int index = block.start(); index < block.end(); index++) {
      moveTo(index);
      AbstractInsnNode instruction = method.code().at(index);
      bytecodes.execute(instruction);
      if (instruction.getOpcode() == Opcodes.ASTORE) {
        markReduced(((VarInsnNode) instruction).var, index + 1, false);
      }
    }
  }

  private void run(Statement.Repeat repeat) {
    NaturalLoop loop = repeat.loop();
    LoopMark mark = loop.mark();
    int outerDepth = machine.deviceDepth;
    moveTo(loop.header().start());
    machine.deviceDepth += mark == LoopMark.SERIAL ? 0 : 1;
    machine.reachedParallelWork |= mark != LoopMark.SERIAL;
    LoopBuilder.Body body =
        (leaving, repeating) -> {
          breaks.put(loop, leaving);
          continues.put(loop, repeating);
          for (int slot = 0; slot < machine.state.locals.length; slot++) {
            if (loop.assigns(slot) || machine.state.locals[slot] instanceof Mutable) {
              markReduced(slot, loop.header().start(), true);
            }
          }
          run(repeat.body());
        };
    try {
      if (machine.findings.unrolls(loop)) {
        machine.loops.unroll(repeat, body);
      } else {
        machine.loops.loop(repeat, keptArray(loop), body);
      }
    } finally {
      machine.deviceDepth = outerDepth;
    }
  }

  private @Nullable KeptArray keptArray(NaturalLoop loop) {
    Findings.Holder holder = machine.findings.buffered.get(loop);
    keptArrays.remove(loop);
    if (holder != null && machine.deviceDepth > 0 && !machine.findings.unbuffered.contains(loop)) {
      keptArrays.put(loop, new KeptArray(machine, loop, holder));
    }
    return keptArrays.get(loop);
  }

  /** Marks what a {@code @Reduce} variable holds: an array at once, and numbers in each loop. */
  private void markReduced(int slot, int index, boolean numbers) {
    JavaValue value = machine.state.locals[slot];
    if (value != null && method.variables().isReduced(slot, index)) {
      String name = method.variables().name(slot, index);
      machine.state.locals[slot] = reduced(value, name == null ? "a variable" : name, numbers);
    }
  }

  private JavaValue reduced(JavaValue value, String name, boolean numbers) {
    if (numbers && value instanceof Primitive primitive) {
      return new Primitive(reduced(primitive.value(), name));
    } else if (!numbers && value instanceof Array array && !array.local()) {
      if (activation.method().descriptor.startsWith(GridLaunch.GRID_FIRST)) {
        throw new Refusal(Diagnostic.GRID_REDUCTION, name);
      }
      return new Array(array.className(), reduced(array.value(), name))
          .identifiedBy(array.identities());
    } else if (value instanceof Frozen frozen) {
      return frozen.with(reduced(frozen.parts(), name, numbers));
    } else if (value instanceof Mutable object && !Descriptors.isArray(object.className())) {
      // One that the loop replaces must be a value, and one that it changes is marked in place.
      machine.findings.freezesUnchanged = true;
      markFields(object, name, numbers);
    } else if (numbers && value instanceof HostObject element) {
      List<JavaValue> indices = reduced(JavaValue.primitives(element.indices()), name, true);
      return new HostObject(
          element.className(), element.path(), element.root(), JavaValue.values(indices));
    } else if (value instanceof Choice choice) {
      return new Choice(choice.guards(), reduced(choice.options(), name, numbers));
    }
    return value;
  }

  private void markFields(Mutable object, String name, boolean numbers) {
    List<JavaValue> fields = machine.state.heap.getOrDefault(object, List.of());
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i) instanceof Primitive || fields.get(i) instanceof Array) {
        machine.state.write(object, i, reduced(fields.get(i), name, numbers));
      }
    }
  }

  private List<JavaValue> reduced(List<JavaValue> values, String name, boolean numbers) {
    List<JavaValue> marked = new ArrayList<>();
    for (JavaValue value : values) {
      marked.add(reduced(value, name, numbers));
    }
    return marked;
  }

  private Value reduced(Value value, String name) {
    return machine.builder.emit(Opcode.REDUCED, name, value.type(), value);
  }

  private Value evaluate(JumpCondition condition) {
    if (condition instanceof JumpCondition.Test test) {
      moveTo(test.index());
      return Comparisons.test(machine, test);
    } else if (condition instanceof JumpCondition.Keys keys) {
      Value key = JavaValue.valueOf(machine.state.local(keys.slot()));
      Value among = Comparisons.isAmong(machine.builder, key, keys.keys());
      return keys.among() ? among : machine.builder.not(among);
    }
    JumpCondition.ShortCircuit both = (JumpCondition.ShortCircuit) condition;
    Supplier<JavaValue> second =
        () -> {
          run(both.code());
          return new Primitive(evaluate(both.second()));
        };
    Supplier<JavaValue> decided = () -> new Primitive(Value.of(!both.isAnd()));
    Value first = evaluate(both.first());
    return JavaValue.valueOf(
        both.isAnd()
            ? control.choose(first, second, decided)
            : control.choose(first, decided, second));
  }
}
