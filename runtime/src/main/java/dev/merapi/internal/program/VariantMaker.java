package dev.merapi.internal.program;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.Compilation;
import dev.merapi.internal.classes.ClassResources;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.translator.Translator;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Interruption;
import dev.merapi.translator.program.Precompiled;
import dev.merapi.translator.program.Program;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gets the program for one launch: the precompiled one if it is right, and else a translation. */
final class VariantMaker {
  private final Invocation invocation;
  private final @Nullable Object[] operands;
  private final Target target;
  private final KernelMethod method;
  private final Class<?> entryClass;
  private final MethodName entry;
  private final ClassSpace space = new ClassSpace();
  private final LaunchOracle oracle;

  VariantMaker(Invocation invocation, @Nullable Object[] operands, Target target) {
    this.invocation = invocation;
    this.operands = operands;
    this.target = target;
    this.method = invocation.method();
    this.entryClass = method.declaringClass(operands);
    this.entry = method.in(entryClass);
    this.oracle = new LaunchOracle(operands, space);
    space.include(entryClass);
  }

  Variant make() {
    long start = System.nanoTime();
    Variant variant = invocation.fastMath() || invocation.unchecked() ? null : precompiled();
    boolean precompiled = variant != null;
    if (!precompiled) {
      variant = guarded(translate());
    }
    if (Profiler.ON) {
      Profiler.prepared(invocation.title(), precompiled, start);
    }
    if (variant == null) {
      throw new ConcurrentModificationException(
          "Another thread replaced a kernel's arguments while it was being launched");
    }
    return variant;
  }

  /** Describes the translation that {@link #make} has just failed at. */
  FailedTranslation failure() {
    if (method.hasReceiver()) {
      oracle.classesAt(AccessPath.ofParameter(0));
    }
    return new FailedTranslation(invocation, oracle, space);
  }

  private @Nullable Variant precompiled() {
    // A loop of forEach is stored with the lambda that it was made for.
    KernelMethod subject = method.subject(operands);
    Class<?> home = subject == method ? entryClass : subject.owner();
    byte[] file = ClassResources.read(home, Precompiled.path(subject.in(home), entry));
    Program program = file == null ? null : Precompiled.read(file);
    if (program == null || !program.runsOn(target)) {
      return null;
    }
    Variant variant = guarded(program);
    return variant != null && isFresh(program) ? variant : null;
  }

  private boolean isFresh(Program program) {
    for (Map.Entry<String, Long> hashed : program.classHashes().entrySet()) {
      byte[] classFile = space.read(hashed.getKey());
      if (classFile == null || ClassSource.hash(classFile) != hashed.getValue()) {
        return false;
      }
    }
    return true;
  }

  private Program translate() {
    try {
      return Translator.translateOnDemand(
          new KernelSource(
              entry,
              space,
              oracle,
              invocation.fastMath(),
              invocation.unchecked(),
              operands.length - invocation.arguments().length),
          target);
    } catch (TranslationException e) {
      throw new KernelCompileException(String.valueOf(e.getMessage()), e.getCause());
    } catch (Interruption e) {
      throw Compilation.interrupted(e);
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
