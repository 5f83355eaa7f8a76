package dev.merapi.translator.program;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.attribute.Position;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a LAUNCH runs. Its code is emitted when first asked for, since most of a kernel's variants
 * never run. It is safe for concurrent use, and equal only to itself.
 */
public final class Shader {
  /**
   * How a shader is launched.
   *
   * @param position where its loop or grid kernel is
   * @param arguments one for each of the LAUNCH's operands after the three numbers of groups
   * @param sizeArguments how many of the first arguments are specialisation constants, numbered
   *     from {@link Abi#FIRST_SIZE_CONSTANT}: each combination of their values needs a pipeline
   * @param parameterBytes the size of the parameter block, header included
   * @param spills whether that block is too large to push
   * @param groupSize in x, y and z
   */
  public record Signature(
      String name,
      Position position,
      List<Argument> arguments,
      int sizeArguments,
      int parameterBytes,
      boolean spills,
      List<Size> groupSize) {
    public Signature named(String other) {
      return new Signature(
          other, position, arguments, sizeArguments, parameterBytes, spills, groupSize);
    }
  }

  private final Signature signature;
  final @Nullable Specializations specializations;
  private @Nullable Supplier<ShaderCode> emitter;
  private volatile @Nullable ShaderCode code;

  public Shader(Signature signature, Supplier<ShaderCode> emitter) {
    this(signature, emitter, null);
  }

  Shader(
      Signature signature,
      Supplier<ShaderCode> emitter,
      @Nullable Specializations specializations) {
    this.signature = signature;
    this.specializations = specializations;
    this.emitter = emitter;
  }

  Shader(Signature signature, ShaderCode code) {
    this.signature = signature;
    this.specializations = null;
    this.code = code;
  }

  /** Whether launches run versions of it, and its own code is for tools only. */
  public boolean isSpecialized() {
    return specializations != null;
  }

  /** What to run for a launch whose arguments have these bits. */
  public Shader versionFor(long[] arguments) {
    return specializations == null ? this : specializations.find(arguments);
  }

  public Signature signature() {
    return signature;
  }

  public String name() {
    return signature.name();
  }

  public List<Argument> arguments() {
    return signature.arguments();
  }

  public int sizeArguments() {
    return signature.sizeArguments();
  }

  public int parameterBytes() {
    return signature.parameterBytes();
  }

  public boolean spills() {
    return signature.spills();
  }

  /** The size of the push constants. */
  public int pushBytes() {
    return spills() ? Abi.SPILL_PUSH_BYTES : parameterBytes();
  }

  /** The group's size along an axis, for a launch whose arguments have these bits. */
  public int groupSize(int axis, long[] arguments) {
    return (int) signature.groupSize().get(axis).at(arguments);
  }

  public ShaderCode code() {
    ShaderCode emitted = code;
    return emitted != null ? emitted : emit();
  }

  private synchronized ShaderCode emit() {
    if (emitter != null) {
      code = emitter.get();
      emitter = null;
    }
    return Objects.requireNonNull(code);
  }

  /**
   * Says what the device lacks for a launch whose arguments have these bits, or gives null if it
   * lacks nothing. Only the size arguments matter, so once for each pipeline is enough.
   */
  public @Nullable String obstacle(Target device, long[] arguments) {
    for (ShaderCode.Requirement requirement : code().traits().requirements()) {
      if (!device.has(requirement.feature())) {
        return describe(requirement.position())
            + " needs the Vulkan feature "
            + requirement.feature().vulkanName()
            + ", which the device lacks";
      }
    }
    String subgroups = code().traits().subgroups().obstacle(device.subgroups());
    if (subgroups != null) {
      return describe(signature.position()) + subgroups;
    }
    long invocations = invocations(arguments);
    long shared = sharedBytes(arguments);
    if (invocations > device.groupSize()) {
      return exceeded(invocations, "invocations in a group", device.groupSize());
    } else if (shared > device.sharedBytes()) {
      return exceeded(shared, "bytes of shared memory", device.sharedBytes());
    } else if (pushBytes() > device.pushBytes()) {
      return exceeded(pushBytes(), "bytes of push constants", device.pushBytes());
    }
    return null;
  }

  /** Arguments under which a launch needs the least of a device. */
  public long[] smallestSizes() {
    long[] smallest = new long[sizeArguments()];
    Arrays.fill(smallest, 1);
    return smallest;
  }

  /** The invocations of a group, for a launch whose arguments have these bits. */
  public long invocations(long[] arguments) {
    long invocations = 1;
    for (Size size : signature.groupSize()) {
      invocations = Math.min(invocations, Integer.MAX_VALUE) * size.at(arguments);
    }
    return invocations;
  }

  /** A group's shared memory, likewise. */
  public long sharedBytes(long[] arguments) {
    long shared = 0;
    for (Size size : code().traits().sharedBytes()) {
      shared += size.at(arguments);
    }
    return shared;
  }

  private String exceeded(long needed, String what, int limit) {
    return describe(signature.position())
        + " needs "
        + needed
        + " "
        + what
        + ", and the device allows "
        + limit;
  }

  /** Names the innermost frame that the user wrote, and not one of a library that it called. */
  private String describe(Position position) {
    for (StackTraceElement frame : position.outsideKernelApi().stackTrace()) {
      String owner = frame.getClassName();
      if (!owner.isEmpty()
          && !owner.startsWith("java.")
          && !owner.startsWith("dev.merapi.translator.")) {
        return frame.toString();
      }
    }
    return name();
  }

  @Override
  public String toString() {
    return name();
  }
}
