package dev.merapi.internal.verify;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.Settings;
import dev.merapi.internal.jvm.JvmBackend;
import dev.merapi.internal.launch.Backend;
import dev.merapi.internal.launch.DirectCall;
import dev.merapi.internal.launch.DryRun;
import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.reflect.Faults;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Member;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Verifies one launch, and leaves what the device computed. */
public final class LaunchVerifier {
  /** How a run ended. */
  private record Outcome(@Nullable Object value, @Nullable Throwable thrown) {
    static Outcome of(Backend backend, Invocation invocation) {
      try {
        return new Outcome(backend.run(invocation), null);
      } catch (GpuException | KernelCompileException e) {
        throw e;
      } catch (Exception | AssertionError e) {
        return new Outcome(null, e);
      }
    }
  }

  /** Each verification undoes a run, which must not undo another's. */
  private static final ReentrantLock TURN = new ReentrantLock();

  private final Invocation invocation;
  private final DryRun dryRun;
  private final Map<String, @Nullable Object> roots = new LinkedHashMap<>();
  private final Set<String> fieldsUsed = new HashSet<>();
  private final Set<Function> scanned = new HashSet<>();

  /** Whether the promise lets some floating-point operation give other bits than the JVM's. */
  private boolean inexact;

  /** What atomics give back, and all values that are used: if the two meet, their order shows. */
  private final Set<Value> atomicResults = new HashSet<>();

  private final Set<Value> used = new HashSet<>();

  /** Whether the last of several atomic stores wins. */
  private boolean exchanges;

  private LaunchVerifier(Invocation invocation, DryRun dryRun) {
    this.invocation = invocation;
    this.dryRun = dryRun;
    @Nullable Object[] operands = invocation.operands();
    int captured = operands.length - invocation.arguments().length;
    for (int index = 0; index < operands.length; index++) {
      String name =
          index < captured ? "captured" + (index + 1) : "argument" + (index - captured + 1);
      roots.put(name, operands[index]);
    }
    scan(dryRun.function());
  }

  /**
   * Runs a launch on the JVM and on a device, and returns or throws what the device does.
   *
   * @throws GpuException if iterations or invocations race, or the two disagree by more than is
   *     allowed
   */
  public static @Nullable Object run(Invocation invocation, EngineBackend device) {
    DirectCall.awaitTurn(invocation, device.engine());
    LaunchVerifier verifier =
        new LaunchVerifier(invocation, new DryRun(invocation, device.engine()));
    Backend jvm = new JvmBackend(device.subgroups().size());
    try {
      TURN.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new GpuException("Interrupted while another launch was being verified", e);
    }
    try {
      return verifier.compare(jvm, device, Settings.verifyTolerance());
    } finally {
      TURN.unlock();
    }
  }

  /** Does as {@link #run}, at once, and delivers the outcome through a future. */
  public static CompletableFuture<?> submit(Invocation invocation, EngineBackend device) {
    return DirectCall.submit(invocation, device.engine(), () -> run(invocation, device));
  }

  private @Nullable Object compare(Backend jvm, Backend device, double tolerance) {
    ShadowMemory memory = findRaces();
    boolean orderShows = exchanges || !Collections.disjoint(atomicResults, used);
    // Where every run writes the same elements, the rest are other threads' to change.
    ShadowMemory writes = orderShows || inexact ? null : memory;
    Snapshot before = snapshot(null);
    if (memory == null) {
      // The interpreter has found a fault, so there is no need for a run that must be undone.
      Throwable thrown = Outcome.of(device, invocation).thrown();
      if (thrown != null) {
        throw Faults.rethrow(thrown);
      }
      before.restore();
    }
    Outcome expected = Outcome.of(jvm, invocation);
    Snapshot afterJvm = snapshot(expected.value());
    if (writes == null) {
      before.restore();
    } else {
      before.restore(writes::written);
    }
    Outcome actual = Outcome.of(device, invocation);
    // Iterations may fault in different ways, and any one is allowed.
    if (actual.thrown() != null && expected.thrown() != null) {
      throw Faults.rethrow(actual.thrown());
    } else if (actual.thrown() != null) {
      throw failure("only the device threw " + actual.thrown(), actual.thrown());
    } else if (expected.thrown() != null) {
      throw failure("only the JVM threw " + expected.thrown(), expected.thrown());
    }
    Tolerance allowed = new Tolerance(inexact ? tolerance : 0, !device.keepsSubnormals());
    Snapshot afterDevice = snapshot(actual.value());
    String difference = afterJvm.difference(afterDevice, allowed);
    if (difference != null && writes != null) {
      String first = difference;
      afterJvm.adoptUnwritten(afterDevice, writes::written);
      difference = afterJvm.difference(afterDevice, allowed);
      if (difference == null) {
        warn(first + ". The kernel does not write that, so another thread may have");
      }
    }
    if (difference != null && orderShows) {
      warn(difference + ". The order of its atomics may explain that");
    } else if (difference != null) {
      String hint =
          ". The kernel may round otherwise than the JVM; merapi.verify sets the tolerance, now ";
      throw failure(inexact ? difference + hint + tolerance : difference, null);
    }
    return actual.value();
  }

  private void warn(String problem) {
    System.getLogger("dev.merapi").log(System.Logger.Level.WARNING, titled(problem));
  }

  /** Returns the elements that the kernel used, or null if it faulted. */
  private @Nullable ShadowMemory findRaces() {
    try {
      return dryRun.run(new LoopMarkers().run(dryRun.function()), RaceFinder::new).memory;
    } catch (RaceFinder.Race race) {
      throw failure(String.valueOf(race.getMessage()), null);
    } catch (RaceFinder.Faulted e) {
      // The runs that follow throw the exception itself.
      return null;
    }
  }

  private GpuException failure(String problem, @Nullable Throwable cause) {
    return new GpuException(titled(problem), cause);
  }

  private String titled(String problem) {
    return "Verifying " + invocation.title() + ": " + problem;
  }

  private Snapshot snapshot(@Nullable Object result) {
    roots.put("result", result);
    return new Snapshot(roots, field -> fieldsUsed.contains(field.getName()));
  }

  private void scan(Function function) {
    if (scanned.add(function)) {
      function.body().flatten().forEach(this::scan);
    }
  }

  private void scan(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    Object attribute = instruction.attribute();
    if (attribute instanceof Function callee) {
      scan(callee);
    } else if (attribute instanceof Column column) {
      column.steps().forEach(step -> fieldsUsed.add(step.name()));
    } else if (attribute instanceof Member member) {
      fieldsUsed.add(member.name());
      if (opcode == Opcode.GET_STATIC || opcode == Opcode.PUT_STATIC) {
        Class<?> owner = dryRun.classNamed(member.owner());
        roots.put(owner.getSimpleName(), owner);
      }
    }
    used.addAll(instruction.operands());
    if (attribute instanceof AtomicOperation operation) {
      atomicResults.addAll(instruction.results());
      exchanges |=
          operation == AtomicOperation.EXCHANGE
              || operation == AtomicOperation.COMPARE_AND_EXCHANGE;
    }
    inexact |= isInexact(instruction);
  }

  private static boolean isInexact(Instruction instruction) {
    boolean floating =
        instruction.results().stream().anyMatch(result -> result.type().isFloating());
    return switch (instruction.opcode()) {
      case REDUCED -> instruction.result().type().loaded().isFloating();
      case GRID -> ((Ops.Grid) instruction).subgroups().matrixShapes() != null;
      case MATH, ATOMIC, SUBGROUP -> floating;
      default -> floating && instruction.position().fastMath();
    };
  }
}
