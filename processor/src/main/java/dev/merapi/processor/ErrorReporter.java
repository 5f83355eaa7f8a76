package dev.merapi.processor;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.Trees;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.ir.attribute.Position;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Reports refusals as javac's own messages, with the source line and a caret. */
final class ErrorReporter implements TranslationObserver {
  private final ProcessingEnvironment environment;
  private final Map<String, JavaFileObject> sources;
  private final Set<String> reported = new HashSet<>();

  ErrorReporter(ProcessingEnvironment environment, Map<String, JavaFileObject> sources) {
    this.environment = environment;
    this.sources = sources;
  }

  /** Warns of a trap in this compilation's own code, unless that was about to throw anyway. */
  @Override
  public void trap(TranslationException diagnostic) {
    if (!diagnostic.isBeforeThrow()
        && sources.containsKey(diagnostic.position().className().replace('.', '/'))) {
      report(
          diagnostic,
          Diagnostic.Kind.WARNING,
          "\n  A launch throws this only if it reaches this line.");
    }
  }

  /** Reports a refusal at its innermost frame that this compilation has the source of. */
  void report(TranslationException refusal, Diagnostic.Kind severity) {
    report(refusal, severity, "");
  }

  private void report(TranslationException refusal, Diagnostic.Kind severity, String note) {
    // Every kernel and lambda that reaches a bad line would otherwise repeat it.
    if (!reported.add(firstLine(refusal.getMessage()) + note)) {
      return;
    }
    for (Position frame = refusal.position(); frame != null; frame = frame.caller()) {
      JavaFileObject source = sources.get(frame.className().replace('.', '/'));
      if (source != null && reportAt(source, frame, refusal.description() + note, severity)) {
        return;
      }
    }
    environment.getMessager().printMessage(severity, refusal.getMessage() + note);
  }

  /** By now javac has rewritten its trees beyond recognition, so the file is parsed again. */
  private boolean reportAt(
      JavaFileObject source, Position frame, String description, Diagnostic.Kind severity) {
    JavacTask parser =
        (JavacTask)
            ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, ignored -> {}, List.of("-proc:none"), null, List.of(source));
    CompilationUnitTree unit;
    try {
      unit = parser.parse().iterator().next();
    } catch (IOException e) {
      return false;
    }
    Tree culprit = Carets.find(unit, Trees.instance(parser), frame, firstLine(description));
    if (culprit != null) {
      Trees.instance(environment).printMessage(severity, description, culprit, unit);
    }
    return culprit != null;
  }

  private static String firstLine(String text) {
    return text.lines().findFirst().orElse("");
  }
}
