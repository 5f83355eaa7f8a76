package dev.merapi.internal.context;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.ShaderSize;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The pipelines of each shader on one device. They last as long as the shader is reachable. */
public final class PipelineTable {
  /** A grid kernel needs one for each size of its groups and shared arrays. */
  private static final int MOST_VARIANTS = 64;

  private final class Handle extends PhantomReference<CompiledShader> {
    final long value;

    Handle(CompiledShader pipeline) {
      super(pipeline, dropped);
      value = pipeline.handle;
    }
  }

  private final Map<Shader, List<CompiledShader>> variants = new WeakHashMap<>();
  private final ReferenceQueue<CompiledShader> dropped = new ReferenceQueue<>();
  private final Set<Handle> handles = ConcurrentHashMap.newKeySet();
  private final UnaryOperator<Set<Quirk>> driverQuirks;
  private final Adapter adapter;
  private final OpenDevice device;
  private final @Nullable SoftwareCompiler software;

  /**
   * Makes an empty table.
   *
   * @param driverQuirks which of a shader's quirks the driver has; throws if it cannot run them
   */
  PipelineTable(DeviceContext context, UnaryOperator<Set<Quirk>> driverQuirks) {
    this.driverQuirks = driverQuirks;
    adapter = context.device.adapter();
    device = context.device;
    software = adapter.isSoftware() ? new SoftwareCompiler(context) : null;
  }

  /** Whether the device runs nothing just now, because its driver is compiling. */
  public boolean holdsUpDevice() {
    return software != null && software.isBusy();
  }

  /** The pipeline for a launch with these arguments, or null if it is not compiled yet. */
  public synchronized @Nullable CompiledShader find(
      Shader shader, long[] arguments, boolean hugeArrays) {
    List<CompiledShader> known = variants.getOrDefault(shader, List.of());
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).serves(arguments, hugeArrays)) {
        return known.get(i);
      }
    }
    return null;
  }

  /** Compiles a pipeline once, however many threads ask, without holding up other shaders. */
  public CompiledShader compile(Shader shader, long[] arguments, boolean hugeArrays) {
    // The launch that asked may give up, and leave the device.
    device.enter();
    try {
      return findOrCreate(shader, arguments, hugeArrays);
    } finally {
      device.leave();
    }
  }

  private CompiledShader findOrCreate(Shader shader, long[] arguments, boolean hugeArrays) {
    ShaderCode code = shader.code();
    checkFits(shader, arguments);
    Set<Quirk> quirks = driverQuirks.apply(code.quirks());
    synchronized (code) {
      CompiledShader pipeline = find(shader, arguments, hugeArrays);
      if (pipeline == null) {
        long[] sizes = Arrays.copyOf(arguments, shader.sizeArguments());
        int[] spirv = hugeArrays ? code.spirvForHugeArrays() : code.spirv();
        long handle =
            device
                .pipelines()
                .create(
                    spirv,
                    constants(quirks, sizes),
                    requiredSubgroupSize(code),
                    hasFullSubgroups(shader, arguments));
        if (software != null) {
          software.finish(handle, shader.pushBytes());
        }
        pipeline =
            new CompiledShader(
                handle, shader, adapter, quirks.contains(Quirk.CAPS_LOOPS), sizes, hugeArrays);
        add(shader, pipeline);
      }
      return pipeline;
    }
  }

  /** A shader is translated for one size, which a device that has several must be held to. */
  private int requiredSubgroupSize(ShaderCode code) {
    Subgroups offered = adapter.target().subgroups();
    int size = code.traits().subgroups().size();
    return size > 1 && offered.smallest() != offered.largest() ? size : 0;
  }

  private boolean hasFullSubgroups(Shader shader, long[] arguments) {
    int size = shader.code().traits().subgroups().size();
    return size > 1
        && shader.groupSize(0, arguments) % size == 0
        && adapter.target().has(Feature.FULL_SUBGROUPS);
  }

  private void checkFits(Shader shader, long[] arguments) {
    try {
      ShaderSize size = shader.code().traits().size();
      size.requireWithin(adapter.shaderLimit(), shader.signature().position(), adapter.name());
    } catch (TranslationException e) {
      throw new KernelCompileException(String.valueOf(e.getMessage()));
    }
    String obstacle = shader.obstacle(adapter.target(), arguments);
    for (int axis = 0; obstacle == null && axis < DispatchSize.AXES; axis++) {
      int size = shader.groupSize(axis, arguments);
      int limit = adapter.groupSizeLimit(axis);
      if (size > limit) {
        obstacle =
            shader
                + " needs groups of "
                + size
                + " invocations in "
                + "xyz".charAt(axis)
                + ", and the device allows "
                + limit;
      }
    }
    int nesting = shader.code().traits().nesting();
    if (obstacle == null && adapter.isSoftware() && nesting > ShaderCode.SOFTWARE_NESTING_LIMIT) {
      obstacle =
          shader
              + " nests branches or loops "
              + nesting
              + " deep, and software drivers allow "
              + ShaderCode.SOFTWARE_NESTING_LIMIT;
    }
    if (obstacle != null) {
      throw new GpuException(obstacle + " (" + adapter.name() + ")");
    }
  }

  private static int[] constants(Set<Quirk> quirks, long[] sizes) {
    int[] constants = new int[Abi.FIRST_SIZE_CONSTANT + sizes.length];
    for (Quirk quirk : quirks) {
      constants[quirk.ordinal()] = 1;
    }
    for (int i = 0; i < sizes.length; i++) {
      constants[Abi.FIRST_SIZE_CONSTANT + i] = (int) sizes[i];
    }
    return constants;
  }

  private synchronized void add(Shader shader, CompiledShader pipeline) {
    for (Reference<?> handle = dropped.poll(); handle != null; handle = dropped.poll()) {
      handles.remove(handle);
      device.pipelines().destroy(((Handle) handle).value);
    }
    handles.add(new Handle(pipeline));
    variants.putIfAbsent(shader, new ArrayList<>());
    List<CompiledShader> known = variants.get(shader);
    if (known.size() == MOST_VARIANTS) {
      known.remove(0);
    }
    known.add(pipeline);
  }
}
