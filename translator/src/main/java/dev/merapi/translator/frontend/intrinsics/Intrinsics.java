package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.CallExpander;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.heap.Messages;
import dev.merapi.translator.frontend.heap.PlatformLibrary;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import org.jspecify.annotations.Nullable;

/**
 * The methods that are not inlined from their class files, because the IR says them better or they
 * have no code. Each family has a file of its own with an {@code expand} method.
 */
public final class Intrinsics implements CallExpander {
  @Override
  public @Nullable JavaValue expand(CallSite call) {
    JavaValue box = ObjectIntrinsics.box(call);
    if (box != null) {
      return box;
    }
    return switch (call.method().owner()) {
      case "java/lang/System", "java/util/Arrays", "dev/merapi/kernel/DeviceArray" ->
          ArrayIntrinsics.expand(call);
      case "java/lang/Object", "java/lang/Record", "java/util/Objects" ->
          ObjectIntrinsics.expand(call);
      case OtherLanguages.KOTLIN_INTRINSICS,
          OtherLanguages.SCALA_CONSOLE,
          OtherLanguages.SCALA_STATICS,
          OtherLanguages.MATCH_ERROR ->
          OtherLanguages.expand(call);
      case "java/lang/String", Messages.BUILDER -> call.machine().messages.expand(call);
      case "java/lang/Math",
          "java/lang/StrictMath",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Float",
          "java/lang/Double" ->
          MathIntrinsics.expand(call);
      case "java/lang/Character" -> StringIntrinsics.expandCharacter(call);
      case "java/util/Collections" -> Substitutes.inline(call, "JdkCollections", call.descriptor());
      case "dev/merapi/translator/numerics/library/Hardware" -> HardwareIntrinsics.expand(call);
      case "java/lang/reflect/Array" -> Substitutes.expandReflection(call);
      case PlatformLibrary.PRINT_STREAM -> PrintIntrinsics.expand(call);

      case "java/util/concurrent/atomic/AtomicLong" -> ObjectIntrinsics.expandAtomicLong(call);
      case "dev/merapi/Gpu" -> LaunchIntrinsics.expand(call);
      default ->
          call.method().owner().startsWith(GridIntrinsics.PACKAGE)
              ? GridIntrinsics.expand(call)
              : call.machine().enums.expandStatic(call);
    };
  }

  @Override
  public @Nullable JavaValue expandOnReceiver(CallSite call) {
    JavaValue receiver = call.argument(0);
    if (call.name().equals("getClass") && call.arguments().size() == 1) {
      return call.machine().references.classOf(receiver);
    } else if (call.name().equals("toString") && Messages.isPlainText(receiver)) {
      return call.machine().messages.append(new Text(""), receiver, "");
    } else if (receiver instanceof EnumConstant constant) {
      return call.machine().enums.expand(call, constant);
    } else if (receiver instanceof Text text && text.parts().isEmpty()) {
      return StringIntrinsics.expand(call, text.template());
    } else if (receiver instanceof Array || Descriptors.isArray(receiver.className())) {
      return ArrayIntrinsics.expandOnArray(call);
    }
    return null;
  }
}
