package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.MethodName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/**
 * Finds the code of a lambda that a launch passes. One that is not serializable shows only its
 * class of origin, its interface and the types that it captured, so its code is looked for in that
 * class.
 */
public final class HostLambdas {
  /** A value that a lambda with this implementation captured, by its place among the others. */
  private record Capture(MethodName implementation, int index) {}

  private final ClassPool classes;
  private final Map<String, Capture> captures = new HashMap<>();

  /** The classes in which the serializable lambdas are written, by their implementations. */
  private final Map<String, String> origins = new HashMap<>();

  HostLambdas(ClassPool classes) {
    this.classes = classes;
  }

  /** Notes that a path leads to what a lambda captured. */
  public void noteCapture(AccessPath path, MethodName implementation, int index) {
    captures.put(path.toString(), new Capture(implementation, index));
  }

  /** The lambda that the object at a path is, less what it captured. */
  Lambda identify(AccessPath path, String origin, ActualClass.Lambda lambda) {
    if (lambda.implementation() != null) {
      origins.put(lambda.implementation().toString(), origin);
      return new Lambda(
          lambda.functionalInterface(),
          List.of(LambdaSites.SERIALIZABLE),
          lambda.kind(),
          lambda.implementation(),
          List.of());
    }
    String factory =
        '('
            + String.join("", lambda.capturedTypes())
            + ')'
            + Descriptors.descriptor(lambda.functionalInterface());
    Capture capture = captures.get(path.toString());
    Lambda found = only(classes.get(origin), factory);
    if (found == null && capture != null) {
      found = inVariable(capture, factory);
    }
    if (found == null) {
      throw new Refusal(
          Diagnostic.OPAQUE_LAMBDA, Descriptors.simpleName(lambda.functionalInterface()));
    }
    return found;
  }

  /** A lambda's other interfaces. A serialized one names none, so its source is asked. */
  List<String> markers(Lambda lambda) {
    String origin = origins.get(lambda.implementation().toString());
    JavaClass source = origin == null ? null : classes.find(origin);
    if (source != null && lambda.markers().equals(List.of(LambdaSites.SERIALIZABLE))) {
      for (JavaMethod method : source.methods()) {
        for (AbstractInsnNode node : method.node().instructions) {
          Lambda written = madeBy(node, null);
          if (written != null
              && written.className().equals(lambda.className())
              && written.markers().contains(LambdaSites.SERIALIZABLE)
              && written.implementation().equals(lambda.implementation())) {
            return written.markers();
          }
        }
      }
    }
    return lambda.markers();
  }

  /** The one lambda of a class that a call site with this descriptor makes, or else null. */
  private static @Nullable Lambda only(JavaClass origin, String factory) {
    Lambda found = null;
    for (JavaMethod method : origin.methods()) {
      for (AbstractInsnNode node : method.node().instructions) {
        Lambda candidate = madeBy(node, factory);
        if (candidate != null && found != null && !found.hasShapeOf(candidate)) {
          return null;
        }
        found = candidate == null ? found : candidate;
      }
    }
    return found;
  }

  private static @Nullable Lambda madeBy(AbstractInsnNode node, @Nullable String factory) {
    return node instanceof InvokeDynamicInsnNode site
            && site.bsm.getOwner().equals(LambdaSites.FACTORY)
            && (factory == null || site.desc.equals(factory))
        ? LambdaSites.create(site, List.of())
        : null;
  }

  /** The lambda in a captured variable, if its declaration sets it to one. */
  private @Nullable Lambda inVariable(Capture capture, String factory) {
    List<@Nullable Lambda> found = new ArrayList<>();
    for (JavaMethod method : classes.get(capture.implementation.owner()).methods()) {
      MethodCode code = method.code();
      for (int index = 0;
          index < code.size() && !method.name.equals("$deserializeLambda$");
          index++) {
        Lambda captor = madeBy(code.at(index), null);
        if (captor != null && captor.implementation().equals(capture.implementation)) {
          int count = Descriptors.parameters(((InvokeDynamicInsnNode) code.at(index)).desc).size();
          int store = code.declaration(index - count, index, capture.index);
          found.add(store > 0 ? madeBy(code.at(store - 1), factory) : null);
        }
      }
    }
    // A method that is no lambda's body may be referred to from other classes too.
    return found.size() == 1 && capture.implementation.name().startsWith("lambda$")
        ? found.get(0)
        : null;
  }
}
