package dev.merapi.processor;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import dev.merapi.translator.Translator;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.program.Precompiled;
import dev.merapi.translator.program.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.Diagnostic.Kind;
import javax.tools.JavaFileObject;
import javax.tools.StandardLocation;

/** Translates the kernels of a compilation once javac has written all of its classes. */
final class Precompiler implements TaskListener {
  private final ProcessingEnvironment environment;
  private final Kind severity;

  /** The source of each class written, by internal name. */
  private final Map<String, JavaFileObject> sources = new LinkedHashMap<>();

  private Precompiler(ProcessingEnvironment environment, Kind severity) {
    this.environment = environment;
    this.severity = severity;
  }

  /** Listens to the compilation that javac's own environment belongs to. */
  static void attach(ProcessingEnvironment environment, Kind severity) {
    JavacTask.instance(environment).addTaskListener(new Precompiler(environment, severity));
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.GENERATE && event.getTypeElement() != null) {
      String name = environment.getElementUtils().getBinaryName(event.getTypeElement()).toString();
      sources.put(name.replace('.', '/'), event.getSourceFile());
    } else if (event.getKind() == TaskEvent.Kind.COMPILATION) {
      precompileAll();
    }
  }

  private void precompileAll() {
    CompiledClasses classes = new CompiledClasses(environment);
    ErrorReporter reporter = new ErrorReporter(environment, sources);
    for (Candidate candidate : CandidateFinder.find(sources.keySet(), classes)) {
      try {
        precompile(candidate, classes, reporter);
      } catch (TranslationException e) {
        if (!needsLaunch(e.diagnostic())) {
          // A lambda may be meant for the JVM device, or be part of a kernel that makes it valid.
          reporter.report(e, candidate.annotated() ? severity : Kind.WARNING);
        }
      } catch (IOException | RuntimeException e) {
        // Precompiling is optional, so its own failure must not break a build.
        environment
            .getMessager()
            .printMessage(
                Kind.WARNING, "Merapi could not precompile " + candidate.subject() + ": " + e);
      }
    }
  }

  /** Returns whether a launch may have the classes that this compilation does not know. */
  private static boolean needsLaunch(Diagnostic diagnostic) {
    return diagnostic == Diagnostic.CLASS_UNKNOWN || diagnostic == Diagnostic.CLASS_MISSING;
  }

  private void precompile(Candidate candidate, CompiledClasses classes, ErrorReporter reporter)
      throws IOException {
    KernelSource source =
        new KernelSource(candidate.entry(), classes, candidate, false, false, candidate.captured());
    Program program = Translator.precompile(source, reporter);
    if (program.isSpecialized()) {
      return;
    }
    byte[] file = Precompiled.write(program);
    try (OutputStream out =
        environment
            .getFiler()
            .createResource(StandardLocation.CLASS_OUTPUT, "", candidate.path())
            .openOutputStream()) {
      out.write(file);
    }
  }
}
