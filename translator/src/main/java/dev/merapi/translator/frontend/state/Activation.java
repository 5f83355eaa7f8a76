package dev.merapi.translator.frontend.state;

import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.ir.attribute.Position;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One inlined call.
 *
 * @param callerState that of the caller as it made the call
 * @param site where the caller made it
 * @param held the objects that the callers can still reach, which must therefore stay as they are
 *     named
 */
public record Activation(
    JavaMethod method,
    Options options,
    @Nullable State callerState,
    @Nullable Position site,
    Set<Mutable> held) {
  /** What {@code @Kernel} allows. */
  public record Options(boolean fastMath, boolean checked) {
    public static Options of(@Nullable Map<String, Object> kernel) {
      return new Options(
          kernel != null && kernel.get("fastMath") instanceof Boolean fast && fast,
          kernel == null || !(kernel.get("checked") instanceof Boolean checked) || checked);
    }
  }

  public @Nullable Activation caller() {
    return callerState == null ? null : callerState.activation;
  }

  /** The position of a line of the method, where 0 is an unknown line. */
  public Position position(int line) {
    return new Position(
        method.owner.name.replace('/', '.'),
        method.name,
        method.owner.sourceFile(),
        line > 0 ? line : -1,
        options.fastMath,
        site);
  }
}
