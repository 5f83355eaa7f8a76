package dev.merapi.internal.program;

import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.internal.reflect.Members;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.MethodName;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers the translator's questions from the objects of one launch. */
public final class LaunchOracle implements ClassOracle {
  private final @Nullable Object[] operands;
  private final ClassSpace space;

  /** A list, since hashing a record costs a cold JVM tens of milliseconds. */
  private final List<AccessPath> asked = new ArrayList<>();

  public LaunchOracle(@Nullable Object[] operands, ClassSpace space) {
    this.operands = operands;
    this.space = space;
  }

  @Override
  public List<ActualClass> classesAt(AccessPath path) {
    asked.add(path);
    List<ActualClass> classes = new ArrayList<>();
    for (Object specimen : specimensAt(path).values()) {
      classes.add(describe(specimen));
    }
    return classes;
  }

  /** Returns the paths that it has been asked about. */
  List<AccessPath> asked() {
    return asked;
  }

  /** Returns the names of the classes at a path. */
  Set<String> classNamesAt(AccessPath path) {
    return specimensAt(path).keySet().stream().map(Class::getName).collect(Collectors.toSet());
  }

  /** Returns the guard that keeps an assumption true, or null if this launch already breaks it. */
  @Nullable Guard guard(Assumption assumption) {
    for (ActualClass actual : classesAt(assumption.path())) {
      if (!isAmong(actual, assumption.classes())) {
        return null;
      }
    }
    return guard(assumption.path());
  }

  /** Returns the guard that admits the classes which this launch has at a path. */
  Guard guard(AccessPath path) {
    return new Guard(path, specimensAt(path).keySet(), space);
  }

  /** Returns one object of each class at a path. */
  private Map<Class<?>, Object> specimensAt(AccessPath path) {
    Map<Class<?>, Object> specimens = new LinkedHashMap<>();
    Guard.allAt(
        path,
        operands,
        space,
        new Predicate<>() {
          @Override
          public boolean test(Object object) {
            if (specimens.putIfAbsent(object.getClass(), object) == null) {
              space.include(object.getClass());
            }
            return true;
          }
        });
    return specimens;
  }

  private static ActualClass describe(Object object) {
    Class<?> type = object.getClass();
    String name = Members.internalName(type);
    if (!KernelMethod.isLambda(type)) {
      return ActualClass.named(name);
    }
    List<String> captured = new ArrayList<>();
    for (Field field : KernelMethod.captures(type)) {
      captured.add(field.getType().descriptorString());
    }
    KernelMethod method = object instanceof Serializable ? KernelMethod.of(object) : null;
    return new ActualClass(
        name.substring(0, name.lastIndexOf("$$Lambda")),
        new ActualClass.Lambda(
            Members.internalName(type.getInterfaces()[0]),
            captured,
            method == null ? 0 : method.kind(),
            method == null ? null : method.in(method.owner())));
  }

  private static boolean isAmong(ActualClass actual, List<ActualClass> assumed) {
    String key = key(actual);
    for (ActualClass candidate : assumed) {
      if (key(candidate).equals(key)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Stands in for a record's own equals, whose first call costs a cold JVM tens of milliseconds.
   */
  private static String key(ActualClass actual) {
    StringBuilder key = new StringBuilder(actual.name());
    ActualClass.Lambda lambda = actual.lambda();
    if (lambda != null) {
      MethodName implementation = lambda.implementation();
      key.append(' ').append(lambda.functionalInterface()).append(lambda.capturedTypes());
      key.append(lambda.kind()).append(implementation);
    }
    return key.toString();
  }
}
