package dev.merapi.internal.program;

import dev.merapi.KernelCompileException;
import dev.merapi.internal.Compilation;
import dev.merapi.internal.Preload;
import dev.merapi.translator.hardware.Target;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The translations of one kernel, for different devices, options and classes of arguments. They are
 * kept with the kernel's class, and so go when its loader goes.
 */
public final class VariantCache {
  /** Beyond this many the oldest is dropped, which bounds both the memory and the search. */
  private static final int LIMIT = 32;

  private static final ClassValue<Map<String, VariantCache>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Map<String, VariantCache> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** The latest refusals that were no reason to stop a launch, which are not found again. */
  private final List<FailedTranslation> tolerated = new CopyOnWriteArrayList<>();

  /** Threads that launch a new kernel together wait for one translation. */
  private final Lock translating = new ReentrantLock();

  private volatile Variant[] newestFirst = {};

  /** Returns the translations of the method that has a name and descriptor in a class. */
  static VariantCache of(Class<?> owner, String signature) {
    VariantCache fresh = new VariantCache();
    VariantCache known = BY_CLASS.get(owner).putIfAbsent(signature, fresh);
    return known == null ? fresh : known;
  }

  /** Returns a variant that serves a launch, loading or translating one if none does. */
  public static Variant find(Invocation invocation, @Nullable Object[] operands, Target target) {
    return Objects.requireNonNull(find(invocation, operands, target, null));
  }

  /**
   * As {@link #find(Invocation, Object[], Target)}, for a launch that can do without a translation.
   *
   * @param tolerates picks the refusals for which to return null
   */
  public static @Nullable Variant find(
      Invocation invocation,
      @Nullable Object[] operands,
      Target target,
      @Nullable Predicate<KernelCompileException> tolerates) {
    KernelMethod method = invocation.method();
    VariantCache variants = method.variants(operands);
    Variant variant = variants.search(invocation, operands, target);
    if (variant != null) {
      return variant;
    }
    if (tolerates != null
        && variants.tolerated.stream().anyMatch(failed -> failed.recursIn(invocation, operands))) {
      return null;
    }
    // A call would do this. It must come before the lock, since an initialiser may launch too.
    Preload.initialize(method.owner());
    try {
      variants.translating.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Compilation.interrupted(e);
    }
    try {
      return variants.add(invocation, operands, target, tolerates);
    } finally {
      variants.translating.unlock();
    }
  }

  private @Nullable Variant search(
      Invocation invocation, @Nullable Object[] operands, Target target) {
    for (Variant variant : newestFirst) {
      if (variant.space().isCurrent() && variant.serves(invocation, operands, target)) {
        return variant;
      }
    }
    return null;
  }

  private @Nullable Variant add(
      Invocation invocation,
      @Nullable Object[] operands,
      Target target,
      @Nullable Predicate<KernelCompileException> tolerates) {
    Variant variant = search(invocation, operands, target);
    if (variant == null) {
      VariantMaker maker = new VariantMaker(invocation, operands, target);
      try {
        variant = maker.make();
      } catch (KernelCompileException refusal) {
        if (tolerates == null || !tolerates.test(refusal)) {
          throw refusal;
        }
        tolerated.add(maker.failure());
        if (tolerated.size() > LIMIT) {
          tolerated.remove(0);
        }
        return null;
      }
      Variant[] longer = new Variant[Math.min(newestFirst.length + 1, LIMIT)];
      longer[0] = variant;
      System.arraycopy(newestFirst, 0, longer, 1, longer.length - 1);
      newestFirst = longer;
    }
    return variant;
  }
}
