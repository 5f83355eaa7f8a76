package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.control.Finisher;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Bundle;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a large helper that is called many times from blowing up the kernel. Its first calls are
 * inlined, and the later ones share a function for each shape of their arguments.
 */
final class SharedHelpers {
  /** The sizes, in bytecode instructions, of one copy and of all copies that may be inlined. */
  private static final int SMALL = 150;

  private static final int INLINED_IN_ALL = 3000;
  private static final int MIN_COPIES = 3;

  /** SPIR-V allows a function 255 parameters, and an array takes two. */
  private static final int MAX_PARAMETERS = 120;

  /** A longer local array may have to move to device memory, which it cannot from a function. */
  private static final int MAX_ARRAY_LENGTH = 256;

  private static final class Usage {
    int size;
    int copies;
    boolean mustInline;
    final Map<String, Shared> variants = new HashMap<>();
  }

  /**
   * A helper as a function.
   *
   * @param outside the values of the prologue that it takes after the numbers of its arguments
   * @param after its result and its arguments' objects when it returns
   */
  private record Shared(Function function, List<Value> outside, Bundle after, Function draft) {}

  private final BytecodeMachine machine;
  private final Map<JavaMethod, Usage> usages = new HashMap<>();
  private final List<Usage> copies = new ArrayList<>();
  private final ReducedValues reduced = new ReducedValues();

  SharedHelpers(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** The number of copies made, for {@link #forgetSince}. */
  int mark() {
    return copies.size();
  }

  /** Forgets the copies in code that has been dropped. */
  void forgetSince(int mark) {
    while (copies.size() > mark) {
      copies.remove(copies.size() - 1).copies--;
    }
  }

  JavaValue call(JavaMethod method, List<JavaValue> arguments, Activation.Options options) {
    Usage usage = usages.get(method);
    if (usage != null
        && isWorthSharing(usage)
        && !machine.recursion.isActive(method)
        && (machine.grid == null || !machine.grid.specializes)
        && !machine.handlers.cover(machine.builder.position())) {
      Bundle before = new Bundle(arguments, List.of(), machine.state);
      String key =
          machine.recursion.depths()
              + " "
              + before.shape
              + " "
              + options.fastMath()
              + options.checked()
              + (machine.deviceDepth > 0);
      Shared shared = usage.variants.get(key);
      boolean shareable = !before.hasLocalArray && !reduced.includeAny(before.numbers);
      if (shared == null && shareable) {
        int counted = machine.instructions;
        shared = tryToShare(method, before, options);
        machine.instructions = counted;
        usage.mustInline = shared == null;
      }
      if (shared != null && shareable) {
        usage.variants.put(key, shared);
        machine.count(usage.size);
        return call(shared, before);
      }
    }
    int start = machine.instructions;
    JavaValue result = machine.calls.inline(method, arguments, options);
    noteCopy(method, machine.instructions - start);
    return result;
  }

  private static boolean isWorthSharing(Usage usage) {
    return !usage.mustInline
        && usage.copies >= MIN_COPIES
        && (long) usage.copies * usage.size > INLINED_IN_ALL;
  }

  private void noteCopy(JavaMethod method, int size) {
    if (size > SMALL && !method.name.equals("<init>")) {
      Usage usage = usages.getOrDefault(method, new Usage());
      usages.put(method, usage);
      usage.size = size;
      usage.copies++;
      copies.add(usage);
    }
  }

  private JavaValue call(Shared shared, Bundle before) {
    List<Value> operands = new ArrayList<>(before.numbers);
    operands.addAll(shared.outside);
    Function function = shared.function;
    Iterator<Value> results =
        machine
            .builder
            .instruction(Opcode.CALL, function, operands, function.resultTypes())
            .iterator();
    List<Value> parameters = shared.draft.parameters();
    List<Value> numbers = new ArrayList<>();
    for (Value number : shared.after.numbers) {
      if (isComputed(number, parameters)) {
        numbers.add(results.next());
      } else {
        numbers.add(
            parameters.contains(number) ? operands.get(parameters.indexOf(number)) : number);
      }
    }
    return shared.after.assemble(numbers, before.objects, machine.state).get(0);
  }

  private boolean isComputed(Value value, List<Value> parameters) {
    return !value.isConstant() && !parameters.contains(value) && !machine.prologue.contains(value);
  }

  /** Null if the helper needs to know its caller; then inlining also words any refusal best. */
  private @Nullable Shared tryToShare(
      JavaMethod method, Bundle before, Activation.Options options) {
    return machine.apart(
        new State(machine.state.activation, machine.state.locals.length, new LinkedHashMap<>()),
        kernelOf(machine.builder.position()),
        () -> share(method, before, options));
  }

  /** A shared function has many callers, so its stack traces go straight to the kernel. */
  private static Position kernelOf(Position position) {
    Position kernel = position;
    while (kernel.caller() != null) {
      kernel = kernel.caller();
    }
    return new Position(kernel.className(), kernel.method(), kernel.file(), -1, false, null);
  }

  private @Nullable Shared share(JavaMethod method, Bundle before, Activation.Options options) {
    List<Value> parameters = Value.parametersLike(before.numbers);
    machine.builder.begin(parameters);
    List<JavaValue> arguments = before.assemble(parameters, before.objects, machine.state);
    JavaValue result = machine.calls.inline(method, arguments, options);
    Bundle after = new Bundle(List.of(result), before.objects, machine.state);
    List<Value> results = new ArrayList<>();
    for (Value number : after.numbers) {
      if (isComputed(number, parameters)) {
        if (number.type().isReference()) {
          return null;
        }
        results.add(number);
      }
    }
    machine.builder.exit(Opcode.RETURN, null, results);
    List<Type> types = Value.types(results);
    Function draft = new Function(method.toString(), types, machine.builder.end());
    Region body = new Finisher(machine).run(draft).body();
    List<Value> outside = new ArrayList<>(body.freeValues());
    if (parameters.size() + outside.size() > MAX_PARAMETERS || !isSelfContained(body)) {
      return null;
    }
    for (Value value : outside) {
      if (!machine.prologue.contains(value)) {
        return null;
      }
    }
    List<Value> all = new ArrayList<>(body.parameters());
    all.addAll(outside);
    Function function = new Function(draft.name(), types, new Region(all, body.instructions()));
    return new Shared(new Rewriter().run(function), outside, after, draft);
  }

  /** Whether code means the same wherever it is called from, and on any arguments. */
  private static boolean isSelfContained(Region body) {
    for (Instruction instruction : body.flatten()) {
      Opcode opcode = instruction.opcode();
      if (opcode.place() != Opcode.Place.ANY && !opcode.isPure()
          || opcode == Opcode.LOOP && instruction.attribute() != LoopMark.SERIAL
          || instruction instanceof Ops.NewArray allocation
              && !(allocation.length().isConstant()
                  && allocation.length().bits() <= MAX_ARRAY_LENGTH)) {
        return false;
      }
    }
    return true;
  }
}
