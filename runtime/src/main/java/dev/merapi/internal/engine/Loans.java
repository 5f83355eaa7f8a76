package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.translator.ir.Kind;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The plain arrays that {@code asArray()} gives a kernel which the JVM runs. Each is a copy that
 * stands in for its range of a device array until the launch ends.
 */
public final class Loans {
  private static final ThreadLocal<@Nullable Loans> CURRENT = new ThreadLocal<>();

  private final Set<Loan<?>> taken = ConcurrentHashMap.newKeySet();

  /** Lets this thread borrow on behalf of a launch, or with null stops it. */
  public static void allow(@Nullable Loans loans) {
    CURRENT.set(loans);
  }

  /** Ends the launch's loans. */
  public void giveBack() {
    for (Loan<?> loan : taken) {
      loan.giveBack();
    }
  }

  @SuppressWarnings("unchecked") // All views of a storage have one type of array.
  static <A> A borrow(View<A> view) {
    Loans loans = CURRENT.get();
    if (loans == null) {
      throw new IllegalStateException(
          "asArray() works only inside a launch; toArray() makes a copy for the host");
    }
    Loan<?> known = view.storage.loanAt(view.offset);
    if (known != null && known.isOf(view) && loans.taken.contains(known)) {
      return (A) known.array;
    }
    return view.length() == 0 ? view.newArray() : (A) loans.take(view).array;
  }

  private Loan<?> take(View<?> view) {
    if (view.storage.kind == Kind.HALF) {
      throw new GpuException("The JVM device cannot show halves as a float[]: use get and set");
    }
    view.storage.awaitQueued();
    synchronized (view.storage) {
      Loan<?> loan = Loan.of(view);
      if (taken.add(loan)) {
        loan.addBorrower();
      }
      return loan;
    }
  }
}
