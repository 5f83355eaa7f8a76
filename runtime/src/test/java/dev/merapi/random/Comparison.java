package dev.merapi.random;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.transform.Pipeline;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Runs one program on the JVM, in the interpreter before and after the passes, and on a device. */
final class Comparison {
  private static final int RUNS = 3;

  /**
   * The first disagreement.
   *
   * @param stage what went wrong, in a form that stays the same while the program shrinks
   */
  record Mismatch(String stage, String detail, Throwable cause) {}

  private final Classes classes;
  private final long seed;
  private final Class<?> program;
  private final Method kernel;
  private final Method observed;

  Comparison(Classes classes, long seed) throws ClassNotFoundException {
    this.classes = classes;
    this.seed = seed;
    this.program = classes.loadClass(name(seed));
    this.kernel = kernel(program);
    this.observed = kernel(classes.loadClass(Source.observedName(name(seed))));
  }

  static String name(long seed) {
    return "Program" + seed;
  }

  private static Method kernel(Class<?> owner) {
    return Arrays.stream(owner.getMethods())
        .filter(method -> method.getName().equals("kernel"))
        .findFirst()
        .orElseThrow();
  }

  /** The kernel as the front end reads it. */
  Function read() {
    String descriptor =
        MethodType.methodType(long.class, kernel.getParameterTypes()).toMethodDescriptorString();
    MethodName entry = new MethodName(name(seed), "kernel", descriptor);
    return Frontend.read(
            new KernelSource(entry, ClassSource.of(classes), ClassOracle.UNKNOWN), Target.BASELINE)
        .function();
  }

  /**
   * Gives the first mismatch, or null.
   *
   * @param device null to compare only the interpreter
   */
  Mismatch run(Device device) throws ReflectiveOperationException {
    Function before;
    Function after;
    try {
      before = IrVerifier.verify(read());
      after = IrVerifier.verify(Pipeline.run(before, Target.BASELINE, TranslationObserver.NONE));
    } catch (RuntimeException | AssertionError e) {
      String kind =
          e instanceof TranslationException refusal
              ? refusal.diagnostic().name()
              : e.getClass().getSimpleName();
      return new Mismatch("translation: " + kind, "", e);
    }
    for (int run = 0; run < RUNS; run++) {
      Inputs inputs = inputs(run);
      Map<String, Runner> stages = new LinkedHashMap<>();
      if (inputs.isSmall()) {
        stages.put("front end", arguments -> HeapHost.run(before, arguments));
        stages.put("passes", arguments -> HeapHost.run(after, arguments));
      }
      Mismatch mismatch = run(inputs, stages, device);
      if (mismatch != null) {
        return mismatch;
      }
    }
    return null;
  }

  /** Only the first launch of {@link #run}, since each may compile shaders of its own. */
  Mismatch runOnce(Device device) throws ReflectiveOperationException {
    return run(inputs(0), new LinkedHashMap<>(), device);
  }

  private Inputs inputs(int run) throws ReflectiveOperationException {
    return new Inputs(
        seed * RUNS + run,
        kernel.getParameterTypes(),
        program.getField("REGULAR").getBoolean(null));
  }

  interface Runner {
    Object run(Object[] arguments) throws ReflectiveOperationException;
  }

  private static Outcome outcome(Inputs inputs, Runner runner) {
    Object[] arguments = inputs.make();
    return Outcome.of(arguments, () -> runner.run(arguments));
  }

  private Mismatch run(Inputs inputs, Map<String, Runner> stages, Device device) {
    Outcome expected = outcome(inputs, arguments -> kernel.invoke(null, arguments));
    Observer.reset();
    Outcome watched = outcome(inputs, arguments -> observed.invoke(null, arguments));
    Stream.of(expected.fault(), watched.fault()).filter(Objects::nonNull).forEach(Observer::fault);
    if (device != null) {
      stages.put(
          "device",
          arguments ->
              inputs.sliced
                  ? Slices.run(arguments, seed, sliced -> launch(device, "callSliced", sliced))
                  : launch(device, "call", arguments));
    }
    for (Map.Entry<String, Runner> stage : stages.entrySet()) {
      Outcome actual = outcome(inputs, stage.getValue());
      boolean onDevice = stage.getKey().equals("device");
      String problem = compare(inputs, expected, actual, onDevice);
      if (problem != null && !(onDevice && isExcused(device))) {
        String kind =
            actual.fault() == null ? "" : ": " + actual.fault().getClass().getSimpleName();
        return new Mismatch(stage.getKey() + kind, inputs + ": " + problem, actual.fault());
      }
    }
    return null;
  }

  /** A device may flush subnormals. */
  private static boolean isExcused(Device device) {
    return Observer.sawSubnormal() && !device.keepsSubnormals();
  }

  private Object launch(Device device, String maker, Object[] arguments)
      throws ReflectiveOperationException {
    return device.run(
        (Call<?>) program.getMethod(maker, Object[].class).invoke(null, (Object) arguments));
  }

  private static String compare(
      Inputs inputs, Outcome expected, Outcome actual, boolean rollsBack) {
    Throwable fault = actual.fault();
    if (fault == null) {
      String difference =
          expected.fault() == null ? Outcome.difference(expected.state(), actual.state()) : null;
      return expected.fault() != null
          ? "did not throw " + expected.fault()
          : difference == null ? null : "argument" + difference;
    }
    boolean refused =
        inputs.overlaps
            && fault instanceof IllegalArgumentException
            && String.valueOf(fault.getMessage()).contains("overlap");
    if (!refused && !Observer.saw(Outcome.describe(fault))) {
      return "threw " + fault + ", and the JVM " + expected.fault();
    }
    Object[] untouched = inputs.make();
    String change = Outcome.difference(untouched, Arrays.copyOf(actual.state(), untouched.length));
    return rollsBack && change != null ? "after a fault, argument" + change : null;
  }
}
