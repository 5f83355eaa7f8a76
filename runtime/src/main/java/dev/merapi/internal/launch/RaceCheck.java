package dev.merapi.internal.launch;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.capture.Reach;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.PlanEffects.Change;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Holds a kernel that the JVM will run to the rules of parallel code, by translating it. What only
 * a GPU cannot do, such as recursion, is no reason to refuse it there.
 */
public final class RaceCheck {
  private static final Set<Diagnostic> RULES =
      EnumSet.of(
          Diagnostic.NO_PARALLEL_LOOP,
          Diagnostic.PARALLEL_EXIT,
          Diagnostic.CARRIED_LOCAL,
          Diagnostic.CARRIED_FIELD,
          Diagnostic.NOT_A_REDUCTION,
          Diagnostic.PARTIAL_VALUE,
          Diagnostic.DEPENDENCE,
          Diagnostic.INDIRECT_UPDATE,
          Diagnostic.DIVERGENT_BARRIER,
          Diagnostic.DIVERGENT_SHARED_ARRAY,
          Diagnostic.GRID_WRITES_OBJECT);

  private RaceCheck() {}

  /**
   * Returns whether the launch reaches an array that it writes by two ways, so that iterations
   * which look independent may not be, or has a loop that is independent only at small sizes.
   *
   * @throws KernelCompileException if the kernel is shown to race, or has no parallel work
   */
  public static boolean mayAlias(Invocation invocation) {
    @Nullable Object[] operands = invocation.operands();
    Variant variant = translate(invocation, operands);
    if (variant == null) {
      return overlap(operands, new Object[0]);
    }
    for (Instruction instruction : variant.program().plan().body().flatten()) {
      if (instruction instanceof Ops.CheckRaces check && check.isSuspect()) {
        return true;
      }
    }
    List<Object> written = new ArrayList<>();
    List<Object> read = new ArrayList<>();
    Reach.walk(
        variant, operands, (array, change) -> (change == Change.NONE ? read : written).add(array));
    return overlap(written.toArray(), read.toArray());
  }

  /**
   * Returns whether a written array shares an element with another, written or read. Anything else
   * is ignored.
   */
  public static boolean overlap(@Nullable Object[] written, @Nullable Object[] read) {
    IdentityHashMap<Object, List<Object>> writtenByRoot = new IdentityHashMap<>();
    for (int index = 0; index < written.length + read.length; index++) {
      Object array = index < written.length ? written[index] : read[index - written.length];
      if (array != null && (array instanceof DeviceArray || array.getClass().isArray())) {
        List<Object> namesakes =
            writtenByRoot.computeIfAbsent(Operands.root(array), root -> new ArrayList<>());
        if (namesakes.stream()
            .anyMatch(other -> other == array || Operands.overlap(other, array))) {
          return true;
        } else if (index < written.length) {
          namesakes.add(array);
        }
      }
    }
    return false;
  }

  /** Returns the variant for the baseline, or null if only a GPU cannot run the kernel. */
  static @Nullable Variant translate(Invocation invocation, @Nullable Object[] operands) {
    Variant variant =
        VariantCache.find(invocation, operands, Target.BASELINE, RaceCheck::breaksNoRule);
    // The JVM runs the code behind a trap, which may reach what the plan does not.
    return variant == null || variant.program().hasTraps() ? null : variant;
  }

  private static boolean breaksNoRule(KernelCompileException refusal) {
    return RULES.stream()
        .noneMatch(rule -> String.valueOf(refusal.getMessage()).contains(rule.code()));
  }
}
