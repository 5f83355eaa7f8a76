package dev.merapi.processor;

import dev.merapi.translator.frontend.classfile.ClassFiles;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.MethodName;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Finds in new class files the methods marked as kernels, and the lambdas made to be launched. */
final class CandidateFinder {
  private static final String KERNEL = "Ldev/merapi/kernel/Kernel;";
  private static final String LOOP_BODY = "dev/merapi/LoopBody$";
  private static final String LOOPS = "dev/merapi/internal/ForEach";

  private final Set<String> compiled;
  private final ClassSource classes;
  private final Map<String, List<MethodNode>> parsed = new HashMap<>();
  private final Map<String, Candidate> byPath = new LinkedHashMap<>();

  private CandidateFinder(Set<String> compiled, ClassSource classes) {
    this.compiled = compiled;
    this.classes = classes;
  }

  /** Returns the candidates in the classes with these internal names, annotated ones first. */
  static List<Candidate> find(Set<String> compiled, ClassSource classes) {
    CandidateFinder finder = new CandidateFinder(compiled, classes);
    for (String name : compiled) {
      for (MethodNode method : finder.methodsOf(name)) {
        finder.search(name, method);
      }
    }
    return finder.byPath.values().stream()
        .sorted(Comparator.comparing(candidate -> !candidate.annotated()))
        .toList();
  }

  private List<MethodNode> methodsOf(String className) {
    return parsed.computeIfAbsent(className, this::parse);
  }

  /** Most classes never mention Merapi, and are not worth parsing. */
  private List<MethodNode> parse(String className) {
    byte[] bytes = classes.read(className);
    if (bytes == null || !new String(bytes, StandardCharsets.ISO_8859_1).contains("dev/merapi/")) {
      return List.of();
    }
    ClassNode node = new ClassNode();
    try {
      ClassFiles.reader(bytes).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    } catch (IllegalArgumentException tooNew) {
      // The runtime reports this, if the class is ever launched.
      return List.of();
    }
    return node.methods;
  }

  private void search(String owner, MethodNode method) {
    if (isKernel(method)) {
      add(Candidate.ofKernel(new MethodName(owner, method.name, method.desc)));
    }
    // This method of javac's repeats every serializable lambda of its class, in no useful order.
    if (method.name.equals("$deserializeLambda$")) {
      return;
    }
    ActualClass previous = null;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof InvokeDynamicInsnNode call
          && call.bsm.getName().equals("altMetafactory")) {
        ActualClass lambda = lambda(owner, call);
        addLambda(lambda, previous);
        previous = lambda;
      }
    }
  }

  private static boolean isKernel(MethodNode method) {
    return (method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_BRIDGE)) == 0
        && method.visibleAnnotations != null
        && method.visibleAnnotations.stream()
            .anyMatch(annotation -> annotation.desc.equals(KERNEL));
  }

  private static ActualClass lambda(String host, InvokeDynamicInsnNode call) {
    Handle code = (Handle) call.bsmArgs[1];
    return new ActualClass(
        host,
        new ActualClass.Lambda(
            Type.getReturnType(call.desc).getInternalName(),
            Arrays.stream(Type.getArgumentTypes(call.desc)).map(Type::getDescriptor).toList(),
            code.getTag(),
            new MethodName(code.getOwner(), code.getName(), code.getDesc())));
  }

  private void addLambda(ActualClass lambda, @Nullable ActualClass previous) {
    String type = interfaceOf(lambda);
    if (type.startsWith("dev/merapi/VoidKernel$") || type.startsWith("dev/merapi/ValueKernel$")) {
      add(
          Candidate.ofLambda(
              implementation(lambda),
              Objects.requireNonNull(lambda.lambda()).capturedTypes().size()));
    } else if (type.startsWith(LOOP_BODY + "Of")) {
      addLoop(List.of(lambda));
    } else if (type.startsWith(LOOP_BODY) && previous != null) {
      // A reduction's term is followed by its combiner.
      addLoop(List.of(previous, lambda));
    }
  }

  /** Adds the runtime's loop whose last parameters take these lambdas, if there is one. */
  private void addLoop(List<ActualClass> lambdas) {
    StringBuilder parameters = new StringBuilder();
    lambdas.forEach(lambda -> parameters.append('L').append(interfaceOf(lambda)).append(';'));
    for (MethodNode loop : methodsOf(LOOPS)) {
      if (isKernel(loop) && loop.desc.contains(parameters + ")")) {
        Map<Integer, ActualClass> byIndex = new LinkedHashMap<>();
        int index = Type.getArgumentCount(loop.desc) - lambdas.size();
        for (ActualClass lambda : lambdas) {
          byIndex.put(index++, lambda);
        }
        MethodName entry = new MethodName(LOOPS, loop.name, loop.desc);
        add(new Candidate(implementation(lambdas.get(0)), entry, byIndex, 0, false));
      }
    }
  }

  private void add(Candidate candidate) {
    if (hasNewCode(candidate.subject())) {
      byPath.merge(candidate.path(), candidate, (old, next) -> next.annotated() ? next : old);
    }
  }

  /** A reference may name a method that another compilation made, or one that has no body. */
  private boolean hasNewCode(MethodName name) {
    return compiled.contains(name.owner())
        && methodsOf(name.owner()).stream()
            .filter(
                method -> method.name.equals(name.name()) && method.desc.equals(name.descriptor()))
            .anyMatch(method -> method.instructions.size() > 0);
  }

  private static String interfaceOf(ActualClass lambda) {
    return Objects.requireNonNull(lambda.lambda()).functionalInterface();
  }

  private static MethodName implementation(ActualClass lambda) {
    return Objects.requireNonNull(Objects.requireNonNull(lambda.lambda()).implementation());
  }
}
