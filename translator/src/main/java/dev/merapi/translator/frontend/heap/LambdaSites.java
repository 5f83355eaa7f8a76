package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.input.MethodName;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Reads the invokedynamic instructions that make lambdas and method references. */
public final class LambdaSites {
  public static final String FACTORY = "java/lang/invoke/LambdaMetafactory";
  static final String SERIALIZABLE = "java/io/Serializable";

  private LambdaSites() {}

  public static Lambda create(InvokeDynamicInsnNode site, List<JavaValue> captured) {
    for (JavaValue value : captured) {
      State.share(value);
    }
    Handle target = (Handle) site.bsmArgs[1];
    return new Lambda(
        Descriptors.className(Descriptors.result(site.desc)),
        markers(site),
        target.getTag(),
        new MethodName(target.getOwner(), target.getName(), target.getDesc()),
        captured);
  }

  /** The interfaces that {@link LambdaMetafactory#altMetafactory} is asked to add. */
  private static List<String> markers(InvokeDynamicInsnNode site) {
    List<String> markers = new ArrayList<>();
    int flags = site.bsmArgs.length > 3 ? (int) site.bsmArgs[3] : 0;
    if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      markers.add(SERIALIZABLE);
    }
    int count = (flags & LambdaMetafactory.FLAG_MARKERS) == 0 ? 0 : (int) site.bsmArgs[4];
    for (int i = 0; i < count; i++) {
      markers.add(((org.objectweb.asm.Type) site.bsmArgs[5 + i]).getInternalName());
    }
    return markers;
  }
}
