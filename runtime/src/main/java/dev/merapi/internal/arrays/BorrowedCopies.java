package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import dev.merapi.translator.ir.type.Kind;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The plain arrays that {@code asArray()} gives a kernel which the JVM runs. Each is a copy that
 * stands in for its range of a device array until the launch ends.
 */
public final class BorrowedCopies {
  private static final ThreadLocal<@Nullable BorrowedCopies> CURRENT = new ThreadLocal<>();

  private final Set<BorrowedCopy<?>> taken = ConcurrentHashMap.newKeySet();

  /** Lets this thread borrow on behalf of a launch, or with null stops it. */
  public static void allow(@Nullable BorrowedCopies loans) {
    CURRENT.set(loans);
  }

  /** Ends the launch's loans. */
  public void giveBack() {
    for (BorrowedCopy<?> loan : taken) {
      loan.giveBack();
    }
  }

  @SuppressWarnings("unchecked") // All views of a storage have one type of array.
  static <A> A borrow(View<A> view) {
    BorrowedCopies loans = CURRENT.get();
    if (loans == null) {
      throw new IllegalStateException(
          "asArray() works only inside a launch; toArray() makes a copy for the host");
    }
    BorrowedCopy<?> known = view.storage.loans.at(view.offset);
    if (known != null && known.isOf(view) && loans.taken.contains(known)) {
      return (A) known.array;
    }
    return view.length() == 0 ? view.newArray() : (A) loans.take(view).array;
  }

  private BorrowedCopy<?> take(View<?> view) {
    if (view.storage.kind == Kind.HALF) {
      throw new GpuException("The JVM device cannot show halves as a float[]: use get and set");
    }
    view.storage.awaitQueued();
    synchronized (view.storage) {
      BorrowedCopy<?> loan = view.storage.loans.lend(view);
      if (taken.add(loan)) {
        loan.addBorrower();
      }
      return loan;
    }
  }
}
