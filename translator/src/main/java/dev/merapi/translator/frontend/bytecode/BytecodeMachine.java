package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.heap.HeapMachine;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.Prologue;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.MethodName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole machine, which runs methods: their instructions, loops and calls. */
public final class BytecodeMachine extends HeapMachine {
  final LoopBuilder loops = new LoopBuilder(this);
  public final Calls calls = new Calls(this);
  public final Recursion recursion = new Recursion(this);
  final SharedHelpers helpers = new SharedHelpers(this);
  final Lambdas lambdas = new Lambdas(this);
  final Initialisers initialisers = new Initialisers(this);
  final CallExpander intrinsics;

  /** The launch of the grid kernel that holds the current instruction. */
  public @Nullable GridLaunch grid;

  public BytecodeMachine(
      ClassPool classes,
      Target target,
      ClassOracle oracle,
      Prologue prologue,
      Findings findings,
      WorkBudget budget,
      State state,
      CallExpander intrinsics) {
    super(classes, target, oracle, prologue, findings, budget, state);
    this.intrinsics = intrinsics;
  }

  @Override
  protected JavaValue invoke(int opcode, MethodName name, List<JavaValue> arguments) {
    return calls.invoke(opcode, name, arguments);
  }

  @Override
  protected JavaValue inline(JavaMethod method, List<JavaValue> arguments) {
    return calls.inline(method, arguments, options());
  }

  @Override
  protected @Nullable JavaValue initialFunction(JavaField field) {
    return initialisers.function(field);
  }

  @Override
  protected @Nullable JavaValue initialFunction(JavaField constant, JavaField field) {
    return initialisers.function(constant, field);
  }
}
