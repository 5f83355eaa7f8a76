package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.input.ClassOracle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.objectweb.asm.Opcodes;

/** Finds out the classes of a launch's objects, and notes each answer as an assumption. */
public final class HostClasses {
  public final HostLambdas lambdas;

  private final HeapMachine machine;
  private final ClassOracle oracle;
  private final Map<String, Assumption> assumptions = new LinkedHashMap<>();

  /** The objects inside a {@link #dispatch}, whose class is thus their very own. */
  private final Set<HostObject> exact = Collections.newSetFromMap(new IdentityHashMap<>());

  HostClasses(HeapMachine machine, ClassOracle oracle) {
    this.machine = machine;
    this.oracle = oracle;
    this.lambdas = new HostLambdas(machine.classes);
  }

  public List<Assumption> assumptions() {
    return List.copyOf(assumptions.values());
  }

  /** Whether an object cannot be of a subclass of the class that it is known by. */
  public boolean isExact(HostObject object) {
    String name = object.className();
    String innermost = name.substring(name.lastIndexOf('[') + 1);
    boolean isArray = Descriptors.isArray(name);
    JavaClass type = machine.classes.find(isArray ? Descriptors.className(innermost) : name);
    return exact.contains(object)
        || type != null && (type.has(Opcodes.ACC_FINAL) || isArray && type.isEnum());
  }

  /**
   * Applies an operation to an array that is not null, as an array of records or enums if it is one
   * under a supertype's name. Kernels replace such elements, so every access must know them.
   */
  JavaValue dispatchArray(
      HostObject array, boolean stores, Function<HostObject, JavaValue> operation) {
    // Where no launch tells the class, a kernel that replaces nothing can do without it.
    if (!mayHideValues(elementClass(array.className()))
        || !stores && machine.findings.replaced.isEmpty() && !isKnown(array)) {
      return operation.apply(array);
    }
    List<String> names = new ArrayList<>();
    boolean hasOthers = false;
    for (ActualClass actual : classesOf(array)) {
      String name = actual.name();
      if (Descriptors.isArray(name) && machine.classes.isSubtype(name, array.className())) {
        JavaClass element = machine.classes.find(elementClass(name));
        if (element != null && (element.isRecord() || element.isEnum())) {
          names.add(name);
        } else {
          hasOthers = true;
        }
      }
    }
    List<HostObject> options = new ArrayList<>();
    if (hasOthers || names.isEmpty()) {
      options.add(array);
    }
    int first = options.size();
    for (String name : names) {
      options.add(array.as(name));
    }
    return options.size() == 1
        ? operation.apply(options.get(0))
        : machine.control.chooseAt(
            machine.builder.add(machine.host.classIndex(array, names), first),
            options.size(),
            index -> operation.apply(options.get(index)));
  }

  private static String elementClass(String array) {
    return Descriptors.className(Descriptors.element(array));
  }

  /** Whether records or enums may have this class as a supertype. */
  private boolean mayHideValues(String className) {
    JavaClass type = machine.classes.find(className);
    return className.equals(Descriptors.OBJECT)
        || className.equals("java/lang/Record")
        || className.equals("java/lang/Enum")
        || type != null && type.has(Opcodes.ACC_INTERFACE);
  }

  private boolean isKnown(HostObject object) {
    return assumptions.containsKey(object.path().toString())
        || oracle.classesAt(object.path()) != null;
  }

  /**
   * Applies an operation to an object as one of its actual class. Null is passed as an object of
   * any of the classes, or as {@link Null} if there is nothing but null.
   */
  public JavaValue dispatch(HostObject object, UnaryOperator<JavaValue> operation) {
    List<ActualClass> classes = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (ActualClass actual : classesOf(object)) {
      ActualClass.Lambda lambda = actual.lambda();
      String type = lambda == null ? actual.name() : lambda.functionalInterface();
      if (machine.classes.isSubtype(type, object.className())) {
        classes.add(actual);
        names.add(actual.name());
      }
    }
    if (classes.size() < 2) {
      return operation.apply(classes.isEmpty() ? Null.NULL : as(object, classes.get(0)));
    }
    for (ActualClass actual : classes) {
      if (actual.lambda() != null) {
        throw new Refusal(Diagnostic.UNSUPPORTED, "an array of different lambdas");
      }
    }
    return machine.control.chooseAt(
        machine.host.classIndex(object, names),
        classes.size(),
        index -> operation.apply(as(object, classes.get(index))));
  }

  private List<ActualClass> classesOf(HostObject object) {
    String key = object.path().toString();
    Assumption known = assumptions.get(key);
    if (known != null) {
      return known.classes();
    }
    List<ActualClass> classes = oracle.classesAt(object.path());
    if (classes == null || classes.isEmpty()) {
      // With nothing to look at, the declared class is the likeliest, and the launch checks it.
      JavaClass declared = machine.classes.find(object.className());
      if (declared != null && !declared.isPlatform && !declared.has(Opcodes.ACC_ABSTRACT)) {
        classes = List.of(ActualClass.named(declared.name));
      } else if (classes == null) {
        throw new Refusal(Diagnostic.CLASS_UNKNOWN, Descriptors.simpleName(object.className()));
      }
    }
    assumptions.put(key, new Assumption(object.path(), classes));
    return classes;
  }

  private JavaValue as(HostObject object, ActualClass actual) {
    ActualClass.Lambda lambda = actual.lambda();
    if (lambda != null) {
      Lambda code = lambdas.identify(object.path(), actual.name(), lambda);
      List<JavaValue> captured = new ArrayList<>();
      for (String type : lambda.capturedTypes()) {
        AccessPath.Step step = new AccessPath.Step("", "arg$" + (captured.size() + 1));
        lambdas.noteCapture(object.path().then(step), code.implementation(), captured.size());
        captured.add(machine.host.get(object, step, type, false));
      }
      return code.with(captured);
    }
    JavaValue narrowed = machine.host.narrow(object, publicClass(actual.name()));
    if (narrowed instanceof HostObject hosted) {
      exact.add(hosted);
    }
    return narrowed;
  }

  /** The class by which a kernel knows an object: a device array's interface, a constant's enum. */
  private String publicClass(String actual) {
    JavaClass type = machine.classes.find(actual);
    if (type == null) {
      return actual;
    }
    for (String implemented : type.interfaces) {
      if (Descriptors.DEVICE_ARRAYS.containsKey(implemented)) {
        return implemented;
      }
    }
    boolean isConstantBody = type.has(Opcodes.ACC_ENUM) && !type.isEnum();
    return isConstantBody ? Objects.requireNonNull(type.superName) : actual;
  }
}
