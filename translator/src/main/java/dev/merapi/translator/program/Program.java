package dev.merapi.translator.program;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Function;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A translated kernel.
 *
 * @param plan the host's part, whose LAUNCH instructions run the shaders by index
 * @param shaders those built so far: each DEFERRED variant that the plan reaches adds its own
 * @param assumptions what must hold of a launch's objects for this program to serve it
 * @param classHashes by internal name, the classes whose code went into it
 * @param unbuilt what the DEFERRED variants are for, or null if the plan has none
 * @param hasTraps whether some paths of the kernel were left out, and throw a diagnostic
 */
public record Program(
    Function plan,
    List<Shader> shaders,
    List<Assumption> assumptions,
    Map<String, Long> classHashes,
    @Nullable Unbuilt unbuilt,
    boolean hasTraps) {
  /** The same program, known to leave out code that could not be translated. */
  public Program withTraps() {
    return new Program(plan, shaders, assumptions, classHashes, unbuilt, true);
  }

  /**
   * The device that a program's unbuilt variants are for.
   *
   * @param needs as much of the target as they may use
   */
  public record Unbuilt(Target target, Target needs) {}

  /**
   * Whether some of its code is known only at launch, so only the device that it was made for can
   * run it.
   */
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
   * may do without what it lacks. This emits every shader that is built.
   */
  public boolean runsOn(Target device) {
    if (isSpecialized() || (unbuilt != null && !device.covers(unbuilt.needs))) {
      return false;
    }
    for (Shader shader : shaders) {
      if (shader.obstacle(device, shader.smallestSizes()) != null) {
        return false;
      }
    }
    return true;
  }

  /** A number that grows whenever a launch adds a shader, or a version of one. */
  public int growth() {
    int count = 0;
    for (Shader shader : shaders) {
      Specializations specializations = shader.specializations;
      count += specializations == null ? 1 : 1 + specializations.versions().size();
    }
    return count;
  }
}
