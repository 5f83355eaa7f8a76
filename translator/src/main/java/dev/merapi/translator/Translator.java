package dev.merapi.translator;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Interruption;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.schedule.Scheduler;
import dev.merapi.translator.schedule.generate.Generator;
import dev.merapi.translator.transform.Pipeline;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The whole way from class files to a program. */
public final class Translator {

  /** Variants with more words of SPIR-V than this, in all, are stored unbuilt. */
  private static final int MOST_STORED_WORDS = 48 << 10;

  private Translator() {}

  /**
   * Translates a kernel for a target, or throws {@link
   * dev.merapi.translator.diagnostics.TranslationException} or {@link
   * dev.merapi.translator.ir.Interruption}. Each variant of its loops is built when its plan first
   * reaches it, by a {@link VariantCompiler}.
   */
  public static Program translateOnDemand(KernelSource source, Target target) {
    return Interruption.allowedIn(() -> translate(source, target, true, TranslationObserver.NONE));
  }

  /** As {@link #translateOnDemand}, but with every variant built. */
  public static Program translate(KernelSource source, Target target) {
    return translate(source, target, TranslationObserver.NONE);
  }

  /** As {@link #translate(KernelSource, Target)}, telling an observer what happens on the way. */
  public static Program translate(
      KernelSource source, Target target, TranslationObserver observer) {
    return Interruption.allowedIn(() -> translate(source, target, false, observer));
  }

  /**
   * Translates a kernel to be stored, for any device that has what it uses. Every variant is built,
   * to find that out, but they are kept only if they are small.
   */
  public static Program precompile(KernelSource source, TranslationObserver observer) {
    Program program =
        Interruption.allowedIn(() -> translate(source, Target.BASELINE, true, observer));
    List<Shader> own = new CopyOnWriteArrayList<>(program.shaders());
    new VariantCompiler(program).compileAll(program.plan());
    Set<Feature> features = EnumSet.noneOf(Feature.class);
    int words = 0;
    int groupSize = 0;
    int sharedBytes = 0;
    int pushBytes = 0;
    for (Shader shader : program.shaders().subList(own.size(), program.shaders().size())) {
      long[] smallest = shader.smallestSizes();
      shader.code().traits().requirements().forEach(needed -> features.add(needed.feature()));
      words += shader.code().spirv().length;
      groupSize = Math.max(groupSize, (int) shader.invocations(smallest));
      sharedBytes = Math.max(sharedBytes, (int) shader.sharedBytes(smallest));
      pushBytes = Math.max(pushBytes, shader.pushBytes());
    }
    if (words <= MOST_STORED_WORDS) {
      return program.unbuilt() == null ? program : translate(source, Target.BASELINE);
    }
    Target needs = new Target(features, groupSize, sharedBytes, pushBytes, Subgroups.of(1));
    return new Program(
        program.plan(),
        own,
        program.assumptions(),
        program.classHashes(),
        new Program.Unbuilt(Target.BASELINE, needs),
        program.hasTraps());
  }

  private static Program translate(
      KernelSource source, Target target, boolean defers, TranslationObserver observer) {
    Frontend.Result read = Frontend.read(source, target);
    observer.stage("as read", read.function());
    read.traps().forEach(observer::trap);
    if (read.isSerial()) {
      throw new TranslationException(
          Diagnostic.NO_PARALLEL_LOOP, read.function().body().instructions().get(0).position());
    }
    Function canonical = Pipeline.run(read.function(), target, observer);
    observer.stage("simplified", canonical);
    Function scheduled = Scheduler.run(canonical, target, DeviceModel.H100, observer);
    if (!defers) {
      scheduled = Generator.generateAll(scheduled, target);
    }
    observer.stage("scheduled", scheduled);
    Program program = Outliner.outline(scheduled, target, read.assumptions(), read.classHashes());
    return read.traps().isEmpty() ? program : program.withTraps();
  }
}
