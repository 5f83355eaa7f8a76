package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.queue.QueuedCall;
import dev.merapi.internal.queue.QueuedLaunch;
import dev.merapi.internal.vulkan.Adapters;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.program.Shader;
import java.util.Collections;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Engines for tests, and short ways to launch on them. */
public final class Rig {
  private Rig() {}

  public static Engine engine() {
    return Collections.max(Engines.all(), Comparator.comparingInt(Engine::rank));
  }

  /** An engine of its own on the same device, with at most this much memory. */
  static Engine separateEngine(String memory) {
    return separateEngine("merapi.memory", memory);
  }

  /** An engine of its own on the same device, opened under one setting. */
  public static Engine separateEngine(String property, String value) {
    Adapter shared = engine().context().device.adapter();
    String before = System.setProperty(property, value);
    try {
      Engine engine = new Engine(Adapters.askAgain(shared));
      engine.context();
      return engine;
    } finally {
      System.getProperties().compute(property, (name, ours) -> before);
    }
  }

  public static void close(Engine engine) {
    engine.context().device.close(new GpuException("The test is over"));
  }

  static void launch(Consumer<Launch> plan) {
    launch(engine(), plan);
  }

  static void launch(Engine engine, Consumer<Launch> plan) {
    engine.awaitCallsOfThisThread();
    Launch launch = engine.begin();
    try {
      plan.accept(launch);
      launch.finish();
    } finally {
      launch.abort();
    }
  }

  static CompletableFuture<Object> submit(Engine engine, Shader shader, Object x, Object y, int k) {
    return submit(engine, x, y, launch -> Shaders.dispatch(launch, shader, x, y, k));
  }

  static CompletableFuture<Object> submit(
      Engine engine, Object x, Object y, Consumer<Launch> plan) {
    return engine.submit(
        new QueuedCall() {
          @Override
          public void declare(QueuedLaunch queued) {
            queued.use(x, false);
            queued.use(y, true);
          }

          @Override
          public boolean hasCopies() {
            return x instanceof int[] || y instanceof int[];
          }

          @Override
          public Class<?> kernelClass() {
            return Rig.class;
          }

          @Override
          public void run(Launch launch) {
            plan.accept(launch);
          }

          @Override
          public Object result() {
            return "done";
          }

          @Override
          public Throwable explain(KernelFault fault) {
            return new ArrayIndexOutOfBoundsException(fault.fault().format(fault.operands()));
          }
        });
  }

  /** The frame of a plan that holds no array. */
  static Frame emptyFrame() {
    return new Interpreter(Parser.parse("func @f \"f\" -> () { return() }")).newFrame();
  }

  /** The array whose element i is {@code factor * i + start}. */
  static int[] ramp(int length, int factor, int start) {
    return IntStream.range(0, length).map(i -> factor * i + start).toArray();
  }
}
