package dev.merapi.internal.launch;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.Translator;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Program;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gets the program for one launch: the precompiled one if it is right, and else a translation. */
final class VariantMaker {
  private final Invocation invocation;
  private final Target target;
  private final KernelMethod method;
  private final Class<?> entryClass;
  private final MethodName entry;
  private final ClassSpace space = new ClassSpace();
  private final LaunchOracle oracle;

  VariantMaker(Invocation invocation, @Nullable Object[] operands, Target target) {
    this.invocation = invocation;
    this.target = target;
    this.method = invocation.method();
    this.entryClass = method.declaringClass(operands);
    this.entry = method.in(entryClass);
    this.oracle = new LaunchOracle(operands, space);
    space.include(entryClass);
  }

  Variant make() {
    long start = System.nanoTime();
    Variant variant = guarded(translate());
    if (Profiler.ON) {
      Profiler.prepared(method.title(invocation.operands()), false, start);
    }
    if (variant == null) {
      throw new ConcurrentModificationException(
          "Another thread replaced a kernel's arguments while it was being launched");
    }
    return variant;
  }

  private Program translate() {
    try {
      return Translator.translate(
          new KernelSource(entry, space, oracle, invocation.fastMath(), invocation.unchecked()),
          target);
    } catch (TranslationException e) {
      throw new KernelCompileException(String.valueOf(e.getMessage()), e.getCause());
    }
  }

  /** Returns a variant of the program, or null if this launch breaks one of its assumptions. */
  private @Nullable Variant guarded(Program program) {
    List<Guard> guards = new ArrayList<>();
    if (method.hasReceiver()) {
      // The receiver's class chose the entry.
      guards.add(oracle.guard(AccessPath.ofParameter(0)));
    }
    for (Assumption assumption : program.assumptions()) {
      Guard guard = oracle.guard(assumption);
      if (guard == null) {
        return null;
      }
      guards.add(guard);
    }
    return new Variant(program, target, invocation, guards, space);
  }
}
