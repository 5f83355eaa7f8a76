package dev.merapi.translator.frontend;

import dev.merapi.translator.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.MethodName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The whole machine, which runs methods: their instructions, loops and calls. */
final class BytecodeMachine extends HeapMachine {
  final Loops loops = new Loops(this);
  final Calls calls = new Calls(this);
  final SharedHelpers helpers = new SharedHelpers(this);
  final Lambdas lambdas = new Lambdas(this);
  final Initialisers initialisers = new Initialisers(this);
  final CallExpander intrinsics;

  /** The launch of the grid kernel that holds the current instruction. */
  @Nullable GridLaunch grid;

  BytecodeMachine(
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
