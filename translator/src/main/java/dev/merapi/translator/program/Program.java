package dev.merapi.translator.program;

import dev.merapi.translator.Target;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Opcode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * A translated kernel.
 *
 * @param plan the host's part, whose LAUNCH instructions run the shaders by index
 * @param shaders those built so far: each DEFERRED function that the plan reaches adds its own
 * @param assumptions what must hold of a launch's objects for this program to serve it
 * @param classHashes by internal name, the classes whose code went into it
 */
public record Program(
    Function plan,
    List<Shader> shaders,
    List<Assumption> assumptions,
    Map<String, Long> classHashes) {
  /** Whether some of its code is known only at launch, so it can be neither stored nor adopted. */
  public boolean isSpecialized() {
    for (Shader shader : shaders) {
      if (shader.isSpecialized()) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a program made for the baseline suits this device. If not, a translation for the device
   * may do without what it lacks. This emits every shader; any that is yet to be built may need all
   * that the baseline has.
   */
  public boolean runsOn(Target device) {
    if (isSpecialized()
        || (plan.body().contains(Opcode.DEFERRED) && !device.covers(Target.BASELINE))) {
      return false;
    }
    for (Shader shader : shaders) {
      long[] smallest = new long[shader.sizeArguments()];
      Arrays.fill(smallest, 1);
      if (shader.obstacle(device, smallest) != null) {
        return false;
      }
    }
    return true;
  }
}
