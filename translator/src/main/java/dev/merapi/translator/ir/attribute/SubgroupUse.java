package dev.merapi.translator.ir.attribute;

import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.hardware.Subgroups;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a grid kernel's translation took a device's subgroups to be.
 *
 * @param size their size, or 0 if the kernel does not use them
 * @param required whether the kernel asked for that size, as opposed to taking the device's
 * @param matrixShapes the shapes that run in hardware, or null if the kernel has no matrices
 */
public record SubgroupUse(int size, boolean required, @Nullable List<MatrixShape> matrixShapes) {
  public static final SubgroupUse NONE = new SubgroupUse(0, false, null);

  /** Says why a device's subgroups do not suit, or gives null if they do. */
  public @Nullable String obstacle(Subgroups device) {
    if (size != 0 && (required ? !device.allows(size) : size != device.size())) {
      return " needs subgroups of "
          + size
          + " lanes, and the device has "
          + device.smallest()
          + (device.largest() == device.smallest() ? "" : " to " + device.largest());
    }
    boolean sameShapes = matrixShapes == null || matrixShapes.equals(device.matrixShapes(size));
    return sameShapes ? null : " was translated for other matrix hardware";
  }
}
