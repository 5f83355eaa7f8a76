package dev.merapi.internal.program;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.Compilation;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.classes.ClassResources;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.internal.profile.Profiler.Origin;
import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.internal.reflect.Members;
import dev.merapi.translator.StoredEmitter;
import dev.merapi.translator.Translator;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Attributes;
import dev.merapi.translator.ir.Interruption;
import dev.merapi.translator.program.Precompiled;
import dev.merapi.translator.program.Program;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gets the program for one launch: a precompiled or cached one if it is right, or a translation.
 */
final class VariantMaker {
  /** How many programs of one kernel, for different classes of arguments, the cache holds. */
  private static final int CACHED_PROGRAMS = 8;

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
    if (variant == null) {
      DiskCache cache = DiskCache.standard();
      return cache.isOn() ? cachedOrTranslated(cache, start) : translated(start);
    }
    if (Profiler.ON) {
      Profiler.prepared(invocation.title(), Origin.PRECOMPILED, start);
    }
    return variant;
  }

  /** A new program takes the first free or stale place in the cache, or else the last. */
  private Variant cachedOrTranslated(DiskCache cache, long start) {
    String stem = cacheName();
    String name = stem;
    for (int place = 0; place < CACHED_PROGRAMS; place++) {
      name = stem + place;
      Program program = parse(cache.read(name));
      Variant variant = program == null ? null : guarded(program);
      if (variant != null && isFresh(variant.program())) {
        ProgramSaver.keep(variant.compiler(), cache, name, true);
        if (Profiler.ON) {
          Profiler.prepared(invocation.title(), Origin.CACHED, start);
        }
        return variant;
      }
      boolean servesOtherClasses = program != null && variant == null;
      if (!servesOtherClasses && !ProgramSaver.isSavingTo(name)) {
        break;
      }
    }
    Variant variant = translated(start);
    ProgramSaver.keep(variant.compiler(), cache, name, false);
    return variant;
  }

  private Variant translated(long start) {
    Variant variant = guarded(translate());
    if (variant == null) {
      throw new ConcurrentModificationException(
          "Another thread replaced a kernel's arguments while it was being launched");
    }
    if (Profiler.ON) {
      Profiler.prepared(invocation.title(), Origin.TRANSLATED, start);
    }
    return variant;
  }

  /** Names all that decides a program, except the classes whose hashes and assumptions it holds. */
  private String cacheName() {
    StringBuilder key = new StringBuilder(precompiledPath());
    key.append(invocation.fastMath()).append(invocation.unchecked()).append(boundOperands());
    key.append(Boolean.getBoolean("merapi.debug"));
    // The JDK's classes are inlined too, but not hashed.
    key.append(System.getProperty("java.vm.vendor")).append(Runtime.version());
    for (Feature feature : Feature.values()) {
      key.append(target.has(feature) ? '+' : '-');
    }
    Attributes.write(
        List.of(target.groupSize(), target.sharedBytes(), target.pushBytes(), target.subgroups()),
        key);
    // Applications that share a class's name should not replace each other's programs.
    Class<?> home = home(method.subject(operands));
    space.include(home);
    byte[] classFile = space.read(Members.internalName(home));
    key.append(classFile == null ? 0 : ClassSource.hash(classFile));
    long hash = ClassSource.hash(key.toString().getBytes(StandardCharsets.UTF_8));
    return Long.toHexString(hash).concat(".program");
  }

  private int boundOperands() {
    return operands.length - invocation.arguments().length;
  }

  /** Describes the translation that {@link #make} has just failed at. */
  FailedTranslation failure() {
    if (method.hasReceiver()) {
      oracle.classesAt(AccessPath.ofParameter(0));
    }
    return new FailedTranslation(invocation, oracle, space);
  }

  private @Nullable Variant precompiled() {
    Program program = parse(ClassResources.read(home(method.subject(operands)), precompiledPath()));
    if (program == null || !program.runsOn(target)) {
      return null;
    }
    Variant variant = guarded(program);
    return variant != null && isFresh(program) ? variant : null;
  }

  /** The class beside which a program is stored: for a loop of forEach, its lambda's. */
  private Class<?> home(KernelMethod subject) {
    return subject == method ? entryClass : subject.owner();
  }

  private String precompiledPath() {
    KernelMethod subject = method.subject(operands);
    return Precompiled.path(subject.in(home(subject)), entry);
  }

  private static @Nullable Program parse(byte @Nullable [] file) {
    return file == null ? null : Precompiled.read(file, StoredEmitter.INSTANCE);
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
              entry, space, oracle, invocation.fastMath(), invocation.unchecked(), boundOperands()),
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
