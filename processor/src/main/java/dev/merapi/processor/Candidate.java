package dev.merapi.processor;

import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.program.Precompiled;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something to precompile, and the little that a build knows of its arguments' classes.
 *
 * @param subject the user's kernel or lambda
 * @param entry the subject, or the runtime's loop that calls it
 * @param lambdas what the entry's parameters will be, by index
 * @param captured how many of the first parameters a launched lambda has captured
 * @param annotated whether the subject is a {@code @Kernel}, and so must be translatable
 */
record Candidate(
    MethodName subject,
    MethodName entry,
    Map<Integer, ActualClass> lambdas,
    int captured,
    boolean annotated)
    implements ClassOracle {
  static Candidate ofKernel(MethodName kernel) {
    return new Candidate(kernel, kernel, Map.of(), 0, true);
  }

  static Candidate ofLambda(MethodName code, int captured) {
    return new Candidate(code, code, Map.of(), captured, false);
  }

  String path() {
    return Precompiled.path(subject, entry);
  }

  @Override
  public @Nullable List<ActualClass> classesAt(AccessPath path) {
    ActualClass lambda = path.steps().isEmpty() ? lambdas.get(path.parameter()) : null;
    return lambda == null ? null : List.of(lambda);
  }
}
