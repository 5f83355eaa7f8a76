package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import java.io.Serializable;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Arrays whose elements have several classes, or which are known by a supertype. */
class ObjectClassesTest {
  static class Part {}

  static class Bolt extends Part {}

  abstract static class Motor extends Part {
    abstract int watts();
  }

  static class Servo extends Motor {
    @Override
    int watts() {
      return 5;
    }
  }

  static class Stepper extends Motor {
    @Override
    int watts() {
      return 40;
    }
  }

  interface Valued {
    int value();
  }

  record Coin(int value) implements Valued {}

  record Note(int value, Coin change) implements Valued {}

  enum Suit implements Valued {
    CLUBS,
    HEARTS {
      @Override
      public int value() {
        return 9;
      }
    };

    @Override
    public int value() {
      return 1;
    }
  }

  @Test
  void aCallAfterACastRunsTheObjectsOwnMethod() {
    Part[] parts = {new Bolt(), new Stepper(), null, new Servo(), new Part()};
    int[] out = new int[5];
    Oracle.check(Call.forEach(5, i -> out[i] = parts[i] instanceof Motor m ? m.watts() : -1));
  }

  @Test
  void boxesOfEveryClassShareAnArray() {
    Object[] boxes = {1.5f, 7L << 40, (byte) -3, 2.25, 'x', true, (short) -9, 4, "text", null};
    double[] out = new double[boxes.length];
    Oracle.check(
        Call.forEach(
            boxes.length,
            i -> {
              if (boxes[i] instanceof Number number) {
                out[i] = number.doubleValue() + number.intValue();
              } else if (boxes[i] instanceof Character letter) {
                out[i] = letter;
              } else if (boxes[i] instanceof Boolean truth) {
                out[i] = truth ? 1 : 2;
              }
            }));
  }

  static int measure(Object thing) {
    if (thing instanceof int[] ints) {
      return ++ints[0];
    } else if (thing instanceof double[] doubles) {
      return (int) doubles[1];
    } else if (thing instanceof int[][] table) {
      return table[0].length;
    } else if (thing instanceof Coin[] coins) {
      return coins[0].value() + coins.length;
    }
    return thing instanceof IntArray device ? device.length() : -1;
  }

  static void measureInTurn(Object[] things, int[] out) {
    for (int k = 0; k < things.length; k++) {
      int size = measure(things[k]);
      for (@Parallel int i = 0; i < out.length; i++) {
        out[i] = 3 * out[i] + size;
      }
    }
  }

  @Test
  void arraysOfEveryClassShareAnArray() {
    try (IntArray device = Gpu.ints(6)) {
      Object[] things = {
        new int[] {3},
        new double[] {1, 8},
        new int[1][4],
        new Coin[] {new Coin(20)},
        new Coin(1),
        device
      };
      int[] out = new int[things.length];
      Oracle.check(Call.forEach(things.length, i -> out[i] = measure(things[i])));
      Oracle.check(Call.of(ObjectClassesTest::measureInTurn, things, out));
    }
  }

  static void replace(Valued[] view, Coin[] coins, int[] out) {
    for (@Parallel int i = 0; i < coins.length; i++) {
      Valued before = view[i];
      coins[i] = i == 1 ? null : new Coin(50 + i);
      Valued after = view[i];
      out[i] = (before == null ? -1 : before.value()) + 100 * (after == null ? -1 : after.value());
    }
  }

  @Test
  void anArrayUnderItsSupertypeSeesStoresInOrder() {
    Coin[] coins = {new Coin(1), new Coin(2), null};
    Oracle.check(Call.of(ObjectClassesTest::replace, coins, coins, new int[3]));
    Coin[] none = new Coin[3];
    Oracle.check(Call.of(ObjectClassesTest::replace, none, none, new int[3]));
    Valued[] apart = {coins[0], Suit.HEARTS, new Note(5, null)};
    Oracle.check(Call.of(ObjectClassesTest::replace, apart, coins, new int[3]));
  }

  @Test
  void aQueuedCallSeesTheClassThatAnEarlierOneStores() {
    Coin[] coins = new Coin[2];
    Valued[] view = coins;
    int[] out = new int[2];
    Call<Void> read = Call.forEach(2, i -> out[i] = view[i] == null ? -1 : view[i].value());
    Gpu.device().run(read);
    CompletableFuture<?> first = Gpu.device().submit(Call.forEach(2, i -> coins[i] = new Coin(7)));
    CompletableFuture.allOf(first, Gpu.device().submit(read)).join();
    assertThat(out).containsExactly(7, 7);
  }

  static void deal(Valued[][] hands, int coins) {
    for (@Parallel int i = 0; i < hands.length; i++) {
      hands[i][0] = i < coins ? new Coin(hands[i][0].value() + 1) : Suit.HEARTS;
    }
  }

  @Test
  void aStoreThroughASupertypeChecksTheArraysClass() {
    Valued[][] hands = {new Coin[] {new Coin(1)}, new Suit[] {Suit.CLUBS}};
    Oracle.check(Call.of(ObjectClassesTest::deal, hands, 1));
    assertThat(Oracle.checkThrows(Call.of(ObjectClassesTest::deal, hands, 2)))
        .isInstanceOf(ArrayStoreException.class);
    Oracle.checkThrows(Call.of(ObjectClassesTest::deal, hands, 0));
    Object[] coins = new Coin[2];
    Object[] from = {new Coin(3), new Bolt()};
    Oracle.checkThrows(Call.forEach(2, i -> coins[i] = from[i]));
  }

  @Test
  void nullAloneIsStoredAtAnyDepth() {
    Note[] notes = {new Note(1, new Coin(2)), new Note(3, null), null};
    int[] marks = new int[3];
    Oracle.check(Call.forEach(3, i -> notes[i] = new Note(marks[i]++, null)));
    Oracle.check(Call.forEach(2, i -> notes[i] = null));
  }

  @Test
  void anEnumIsReadFromAnArrayOfObjectsAndStoredInItsOwn() {
    Object[] things = {Suit.HEARTS, Thread.State.NEW, null, Suit.CLUBS};
    Suit[] suits = new Suit[4];
    boolean[] clubs = new boolean[4];
    Oracle.check(
        Call.forEach(
            4,
            i -> {
              suits[i] = things[i] instanceof Suit suit ? suit : null;
              clubs[i] = things[i] == Suit.CLUBS;
            }));
  }

  static boolean makeCoins(int count) {
    Object[] made = new Coin[count];
    for (@Parallel int i = 0; i < count; i++) {
      made[i] = new Coin(i);
    }
    return made instanceof Note[] || made.getClass() == Coin[].class;
  }

  @Test
  void anArrayThatTheKernelMakesKnowsItsClass() {
    Oracle.check(Call.of(ObjectClassesTest::makeCoins, 3));
  }

  static Object[] copyRow(Object[] rows, int[] out) {
    Valued[] row = (Valued[]) rows[0];
    boolean keepsClass = Arrays.copyOf(row, 2) instanceof Coin[];
    for (@Parallel int i = 0; i < out.length; i++) {
      out[i] = keepsClass ? 1 : 2;
    }
    return out.length == 1 ? row : row.clone();
  }

  @Test
  void aCopyHasTheClassOfItsOriginal() {
    Object[] rows = {new Coin[] {new Coin(4), null}};
    assertThat(Oracle.check(Call.of(ObjectClassesTest::copyRow, rows, new int[1])))
        .isSameAs(rows[0]);
    assertThat(Oracle.check(Call.of(ObjectClassesTest::copyRow, rows, new int[2])))
        .isInstanceOf(Coin[].class);
  }

  interface Marked {}

  private static int interfacesOf(Object function) {
    return (function instanceof Marked ? 1 : 0)
        + (function instanceof Serializable ? 2 : 0)
        + (function.getClass() == Valued.class ? 4 : 0);
  }

  @Test
  void aLambdaHasTheInterfacesThatItWasMadeWith() {
    Object passed = (Valued & Marked & Serializable) () -> 1;
    int[] out = new int[1];
    Oracle.check(
        Call.forEach(
            1,
            i ->
                out[i] =
                    interfacesOf(passed)
                        + 8 * interfacesOf((Valued) () -> 2)
                        + 64 * interfacesOf((Valued & Marked) () -> 3)));
  }

  record Ticket(int seat) {
    static int sold;

    Ticket {
      sold++;
    }
  }

  record Bid(int amount) {
    static int least;

    Bid {
      if (amount < least) {
        throw new IllegalArgumentException();
      }
    }
  }

  static void sell(Ticket[] tickets, int[] out) {
    tickets[0] = new Ticket(1);
    for (@Parallel int i = 0; i < out.length; i++) {
      out[i] = i;
    }
  }

  static void bidAndRaise(Bid[] bids) {
    for (@Parallel int i = 0; i < bids.length; i++) {
      bids[i] = new Bid(i);
    }
    Bid.least = 9;
  }

  @Test
  void aConstructorWhoseSecondRunWouldShowIsRefused() {
    assertThat(Oracle.refusal(Call.of(ObjectClassesTest::sell, new Ticket[1], new int[1])))
        .contains("assigns", "sold");
    Bid[] bids = new Bid[2];
    assertThat(Oracle.refusal(Call.of(ObjectClassesTest::bidAndRaise, bids))).contains("least");
    Oracle.check(Call.forEach(2, i -> bids[i] = new Bid(i)));
  }

  record Counted(int value) {
    static final int[] MADE = new int[1];

    Counted {
      Atomic.add(MADE, 0, 1);
    }
  }

  record Tallied(int value) {
    static final byte[] MADE = new byte[1];

    Tallied {
      MADE[0]++;
    }
  }

  static void tally(Tallied[] records, int[] out) {
    records[0] = new Tallied(1);
    Gpu.forEach(out.length, i -> out[i] = i);
  }

  @Test
  void aConstructorThatCountsInAnArrayIsRefused() {
    Counted[] records = new Counted[2];
    assertThat(Oracle.refusal(Call.forEach(2, i -> records[i] = new Counted(i))))
        .contains("stores into an array");
    assertThat(Oracle.refusal(Call.of(ObjectClassesTest::tally, new Tallied[1], new int[1])))
        .contains("stores into an array");
  }

  record Booking(int seat) {
    static final boolean[] TAKEN = new boolean[2];

    Booking {
      if (TAKEN[seat]) {
        throw new IllegalStateException();
      }
    }
  }

  static void book(Booking[] bookings) {
    for (@Parallel int seat = 0; seat < bookings.length; seat++) {
      bookings[seat] = new Booking(seat);
      Booking.TAKEN[seat] = true;
    }
  }

  @Test
  void aCheckThatFailsOnlyOnTheWayBackIsNoFaultOfTheKernel() {
    assertThatThrownBy(() -> Gpu.launch(ObjectClassesTest::book, new Booking[2]))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("Booking")
        .hasCauseInstanceOf(IllegalStateException.class);
  }

  record Broken(int value) {
    static final int NEVER = Integer.parseInt("none");
  }

  @Test
  void aRecordThatCannotBeMadeFailsBeforeAnythingIsWritten() {
    Broken[] records = new Broken[2];
    int[] out = new int[2];
    assertThatThrownBy(() -> Gpu.forEach(2, i -> records[i] = new Broken(++out[i])))
        .isInstanceOf(ExceptionInInitializerError.class);
    assertThat(out).containsOnly(0);
  }

  static void find(IntArray[] views, IntArray wanted, int[] out) {
    for (@Parallel int i = 0; i < views.length; i++) {
      IntArray picked = i % 2 == 0 ? views[i] : views[views.length - i];
      out[i] =
          (picked == wanted ? 1 : 0)
              + (picked == views[1] ? 2 : 0)
              + (wanted.slice(0, 4) == wanted.slice(0, wanted.length()) ? 4 : 0)
              + (wanted.slice(0, 4) == picked ? 8 : 0);
    }
  }

  @Test
  void viewsOfOneRangeAreDistinctObjects() {
    try (IntArray whole = Gpu.ints(4)) {
      IntArray view = whole.slice(0, 4);
      IntArray[] views = {whole, view, null, whole.slice(0, 4), view, whole};
      Oracle.check(Call.of(ObjectClassesTest::find, views, whole, new int[6]));
      Oracle.check(Call.of(ObjectClassesTest::find, views, view, new int[6]));
    }
  }

  static int repeats(IntArray whole, int rounds) {
    IntArray[] kept = {whole, whole};
    IntArray first = whole.slice(0, 2);
    int seen = first == whole.slice(0, 2) ? 1 : 0;
    for (int round = 0; round < rounds; round++) {
      IntArray last = kept[0];
      for (int trip = 0; trip < rounds; trip++) {
        IntArray view = whole.slice(0, 2);
        kept[1] = trip == round ? view : kept[1];
        seen = 7 * seen + (view == last ? 1 : 0) + (view == kept[1] ? 2 : 0);
        last = view;
      }
      seen = 7 * seen + (last == kept[0] ? 1 : 0) + (last == kept[1] ? 2 : 0);
      kept[0] = last;
    }
    return seen;
  }

  static void repeatsEverywhere(IntArray whole, int[] out) {
    int onHost = repeats(whole, out.length);
    for (@Parallel int i = 0; i < out.length; i++) {
      out[i] = onHost + 31 * repeats(whole, i);
    }
  }

  @Test
  void eachIterationMakesAViewOfItsOwn() {
    try (IntArray whole = Gpu.ints(4)) {
      Oracle.check(Call.of(ObjectClassesTest::repeatsEverywhere, whole, new int[5]));
    }
  }

  @Test
  void emptyRowsAreDistinctObjects() {
    int[][][] tables = new int[4][2][0];
    tables[2][1] = tables[0][0];
    tables[3] = tables[0];
    Object row = tables[1][1];
    int[] out = new int[4];
    Oracle.check(
        Call.forEach(
            4,
            i ->
                out[i] =
                    (tables[i][1] == tables[0][0] ? 1 : 0)
                        + (tables[i] == tables[0] ? 2 : 0)
                        + (tables[i][1] == row ? 4 : 0)));
  }

  static final class Vector {
    float x;
  }

  static final class Body {
    final Vector position = new Vector();
    Vector wind;
  }

  @Test
  void objectsThatAreOnlyReadMayBeShared() {
    Vector wind = new Vector();
    wind.x = 2;
    Body[] bodies = new Body[3];
    Arrays.setAll(bodies, i -> new Body());
    Arrays.stream(bodies).forEach(body -> body.wind = wind);
    Call<Void> drift = Call.forEach(3, i -> bodies[i].position.x += bodies[i].wind.x + wind.x);
    Oracle.check(drift);
    bodies[1].wind = bodies[2].position;
    assertThatThrownBy(() -> Gpu.device().run(drift)).hasMessageContaining("Vector twice");
  }

  static void blow(Body[] bodies, Vector wind, float[] out) {
    wind.x++;
    for (@Parallel int i = 0; i < bodies.length; i++) {
      out[i] = bodies[i].wind.x;
    }
  }

  @Test
  void anObjectThatSerialCodeWritesIsNotReadThroughAnArray() {
    Body body = new Body();
    body.wind = new Vector();
    Body[] bodies = {body};
    Oracle.check(Call.of(ObjectClassesTest::blow, bodies, new Vector(), new float[1]));
    assertThatThrownBy(() -> Gpu.launch(ObjectClassesTest::blow, bodies, body.wind, new float[1]))
        .hasMessageContaining("Vector twice");
  }
}
