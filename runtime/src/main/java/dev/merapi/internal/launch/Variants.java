package dev.merapi.internal.launch;

import dev.merapi.internal.Compilation;
import dev.merapi.internal.Preload;
import dev.merapi.translator.Target;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The translations of one kernel, for different devices, options and classes of arguments. They are
 * kept with the kernel's class, and so go when its loader goes.
 */
final class Variants {
  /** Beyond this many the oldest is dropped, which bounds both the memory and the search. */
  private static final int LIMIT = 32;

  private static final ClassValue<Map<String, Variants>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Map<String, Variants> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** Whether a translation has failed, which {@link RaceCheck} then does not repeat. */
  volatile boolean untranslatable;

  /** Threads that launch a new kernel together wait for one translation. */
  private final Lock translating = new ReentrantLock();

  private volatile Variant[] newestFirst = {};

  /** Returns the translations of the method that has a name and descriptor in a class. */
  static Variants of(Class<?> owner, String signature) {
    Variants fresh = new Variants();
    Variants known = BY_CLASS.get(owner).putIfAbsent(signature, fresh);
    return known == null ? fresh : known;
  }

  /** Returns a variant that serves a launch, loading or translating one if none does. */
  static Variant find(Invocation invocation, @Nullable Object[] operands, Target target) {
    KernelMethod method = invocation.method();
    Variants variants = method.variants(operands);
    Variant variant = variants.search(invocation, operands, target);
    if (variant != null) {
      return variant;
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
      return variants.add(invocation, operands, target);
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

  private Variant add(Invocation invocation, @Nullable Object[] operands, Target target) {
    Variant variant = search(invocation, operands, target);
    if (variant == null) {
      variant = new VariantMaker(invocation, operands, target).make();
      Variant[] longer = new Variant[Math.min(newestFirst.length + 1, LIMIT)];
      longer[0] = variant;
      System.arraycopy(newestFirst, 0, longer, 1, longer.length - 1);
      newestFirst = longer;
    }
    return variant;
  }
}
