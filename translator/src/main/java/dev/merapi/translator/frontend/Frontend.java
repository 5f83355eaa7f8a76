package dev.merapi.translator.frontend;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.GridLaunch;
import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Finisher;
import dev.merapi.translator.frontend.control.Traps;
import dev.merapi.translator.frontend.intrinsics.Intrinsics;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.Prologue;
import dev.merapi.translator.frontend.state.Retry;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Makes one function of a kernel and all that it calls.
 *
 * <p>Output: region SSA with every fault an explicit check. A {@code @Parallel} loop is a marked
 * LOOP, and {@code @Reduce} is REDUCED on that loop's parameter or on the array. Fields that the
 * kernel never writes are read at the top. Values may be carried or computed without being used.
 */
public final class Frontend {
  /**
   * A translated kernel, and what the translation depends on.
   *
   * @param classHashes the {@code ClassSource.hash} of each class read, those of the JDK aside
   * @param isSerial whether the kernel reaches no {@code @Parallel} loop and no Grid, and not
   *     because a certain fault comes first
   * @param traps what a launch throws if it reaches one of the paths that were left out
   */
  public record Result(
      Function function,
      List<Assumption> assumptions,
      Map<String, Long> classHashes,
      boolean isSerial,
      List<TranslationException> traps) {}

  private final KernelSource source;
  private final Target target;
  private final ClassPool classes;

  private final Findings findings = new Findings();
  private final WorkBudget budget = new WorkBudget();

  private Frontend(KernelSource source, Target target, ClassPool classes) {
    this.target = target;
    this.source = source;
    this.classes = classes;
  }

  /**
   * Translates a kernel.
   *
   * @throws TranslationException if it uses what a kernel cannot
   */
  public static Result read(KernelSource source, Target target) {
    return read(source, target, new ClassPool(source.classes()));
  }

  /**
   * As {@link #read(KernelSource, Target)}, with the source's classes as far as they are parsed.
   */
  public static Result read(KernelSource source, Target target, ClassPool classes) {
    return new Frontend(source, target, classes).read();
  }

  private Result read() {
    JavaMethod entry = entry();
    while (true) {
      int known = findings.size();
      try {
        Result result = translate(entry);
        if (findings.size() == known) {
          return result;
        }
      } catch (TranslationException refusal) {
        if (findings.size() == known || budget.isSpent()) {
          throw refusal;
        }
      } catch (Retry retry) {
        if (findings.size() == known) {
          throw new IllegalStateException("a translation starts again with nothing learnt", retry);
        }
      }
    }
  }

  private JavaMethod entry() {
    MethodName name = source.entry();
    try {
      return classes.method(name.owner(), name.name(), name.descriptor());
    } catch (Refusal refusal) {
      Position position =
          new Position(name.owner().replace('/', '.'), name.name(), null, -1, false, null);
      throw new TranslationException(refusal.diagnostic, position, refusal.arguments);
    }
  }

  private Result translate(JavaMethod entry) {
    List<Value> parameters = new ArrayList<>();
    for (String operand : entry.operands()) {
      parameters.add(Value.parameter(Descriptors.type(operand)));
    }
    Activation.Options declared = Activation.Options.of(entry.kernel);
    Activation.Options options =
        new Activation.Options(
            declared.fastMath() || source.fastMath(), declared.checked() && !source.unchecked());
    Activation launch = new Activation(entry, options, null, null, Set.of());
    State start = new State(launch, 0, new LinkedHashMap<>());
    BytecodeMachine machine =
        new BytecodeMachine(
            classes,
            target,
            source.oracle(),
            new Prologue(parameters),
            findings,
            budget,
            start,
            new Intrinsics());
    RefusalPolicy refusals = new RefusalPolicy(machine);
    machine.traps.follow(refusals);
    budget.reportTo(refusals);
    try {
      machine.builder.at(launch.position(entry.code().line(0)));
      Function function = new Finisher(machine).run(draft(machine, entry, parameters));
      boolean isSerial = !machine.reachedParallelWork && !alwaysFaults(function.body());
      List<TranslationException> traps = machine.traps.in(function.body());
      if (!traps.isEmpty() && !getsWorkDone(function.body())) {
        machine.traps.refuseAny(function.body());
      }
      return new Result(
          function, machine.hostClasses.assumptions(), classes.hashes, isSerial, traps);
    } catch (Refusal refusal) {
      throw refusals.admit(refusal);
    } catch (StackOverflowError overflow) {
      // A thread with a small stack can reach its end before the limit on nesting.
      throw refusals.locate(new Refusal(Diagnostic.TOO_DEEP, machine.control.depth()));
    }
  }

  /** Whether a body has parallel work, and a way to its end. */
  private static boolean getsWorkDone(Region body) {
    return !alwaysFaults(body) && body.flatten().stream().anyMatch(Traps::isParallelWork);
  }

  /** Whether a body neither returns nor ends in a loop that may run for ever. */
  private static boolean alwaysFaults(Region body) {
    List<Instruction> code = body.leading();
    return !body.contains(Opcode.RETURN) && !code.get(code.size() - 1).opcode().isLoop();
  }

  private Function draft(BytecodeMachine machine, JavaMethod entry, List<Value> parameters) {
    Builder builder = machine.builder;
    List<String> operands = entry.operands();
    String descriptor = Descriptors.result(entry.descriptor);
    List<Type> types = descriptor.equals("V") ? List.of() : List.of(Descriptors.type(descriptor));
    builder.begin(List.of());
    try {
      List<JavaValue> arguments = new ArrayList<>();
      for (int i = 0; i < parameters.size(); i++) {
        if (i < source.bound()) {
          machine.hostClasses.lambdas.noteCapture(AccessPath.ofParameter(i), entry.methodName(), i);
        }
        arguments.add(
            machine.host.value(parameters.get(i), operands.get(i), AccessPath.ofParameter(i)));
      }
      JavaValue result =
          machine.calls.kernel(
              entry,
              GridLaunch.mark(
                  arguments, Math.max(source.bound(), entry.has(Opcodes.ACC_STATIC) ? 0 : 1)),
              machine.options());
      List<Value> results = List.of();
      if (!types.isEmpty()) {
        builder.at(machine.state.activation.position(entry.code().line(entry.code().size())));
        results = List.of(new KernelResults(machine).export(result, descriptor));
      }
      types = Value.types(results);
      builder.exit(Opcode.RETURN, null, results);
    } catch (UnreachableCode neverReturns) {
      // The body has its terminator, and the function keeps the declared result type.
    }
    return new Function(entry.toString(), types, machine.prologue.prepend(builder.end()));
  }
}
