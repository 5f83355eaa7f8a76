package dev.merapi.random;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The classes that {@link ObjectKernels} use, and random arguments made of them. */
public final class ObjectModel {
  static final int LENGTH = 6;

  public interface Valued {
    int value();
  }

  public static class Thing {
    public int count;
    public Object held;

    public int kind() {
      return 1;
    }
  }

  public static final class Stone extends Thing implements Valued {
    @Override
    public int value() {
      return count * 3;
    }
  }

  public abstract static class Animal extends Thing {
    public float weight;
    public Thing toy;

    public abstract int legs();
  }

  public static class Dog extends Animal implements Valued {
    @Override
    public int legs() {
      return 4;
    }

    @Override
    public int value() {
      return (int) weight;
    }
  }

  public static final class Puppy extends Dog {
    @Override
    public int kind() {
      return super.kind() + 6;
    }
  }

  public static final class Hen extends Animal {
    @Override
    public int legs() {
      return 2;
    }

    @Override
    public int kind() {
      return 3;
    }
  }

  public record Coin(int value) implements Valued {}

  public record Purse(Coin coin, Suit suit, short change) implements Valued {
    @Override
    public int value() {
      return coin == null ? change : coin.value();
    }
  }

  public enum Suit implements Valued {
    CLUBS,
    SPADES,
    HEARTS {
      @Override
      public int value() {
        return 77;
      }
    };

    @Override
    public int value() {
      return ordinal() + 10;
    }
  }

  private final Dice dice;
  private final boolean hasNulls;
  private final boolean shares;
  private final List<Thing> made = new ArrayList<>();

  private ObjectModel(long seed) {
    dice = new Dice(seed);
    hasNulls = !dice.oneIn(3);
    shares = dice.oneIn(3);
  }

  /** Arguments for {@link ObjectKernels#PARAMETERS}; equal seeds give equal graphs of objects. */
  static Object[] arguments(long seed) {
    return new ObjectModel(seed).arguments();
  }

  private Object[] arguments() {
    Thing[] things =
        dice.oneIn(4) ? array(Animal.class, () -> animal(1)) : array(Thing.class, () -> thing(1));
    Coin[] coins = dice.oneIn(6) ? new Coin[LENGTH] : array(Coin.class, this::coin);
    Purse[] purses = array(Purse.class, this::purse);
    Suit[] suits = array(Suit.class, this::suit);
    Number[] numbers = array(Number.class, this::number);
    Valued[] mixed = array(Valued.class, this::valued);
    Valued[] values = dice.pick(List.<Valued[]>of(coins, coins, purses, suits, mixed));
    Object[] anything =
        dice.oneIn(2)
            ? array(Object.class, () -> anything(1))
            : dice.pick(List.<Object[]>of(things, coins, purses, suits, numbers, mixed));
    Coin[] spare = dice.oneIn(2) ? coins : array(Coin.class, this::coin);
    Valued[][] table = new Valued[LENGTH][];
    for (int row = 0; row < LENGTH; row++) {
      table[row] = dice.oneIn(2) ? array(Coin.class, this::coin) : array(Suit.class, this::suit);
    }
    return new Object[] {
      anything,
      things,
      values,
      coins,
      spare,
      purses,
      suits,
      numbers,
      table,
      thing(1),
      new long[LENGTH]
    };
  }

  @SuppressWarnings("unchecked")
  private <T> T[] array(Class<T> type, Supplier<T> element) {
    T[] array = (T[]) Array.newInstance(type, LENGTH);
    for (int index = 0; index < LENGTH; index++) {
      array[index] = orNull(element);
    }
    return array;
  }

  private <T> T orNull(Supplier<T> value) {
    return hasNulls && dice.oneIn(6) ? null : value.get();
  }

  private Object anything(int depth) {
    return switch (dice.below(8)) {
      case 0, 1 -> thing(depth);
      case 2, 3 -> number();
      case 4 -> valued();
      case 5 -> new int[] {dice.below(99), 5};
      case 6 -> new float[] {dice.below(99)};
      default -> array(Coin.class, this::coin);
    };
  }

  private Thing thing(int depth) {
    if (shares && !made.isEmpty() && dice.oneIn(5)) {
      return dice.pick(made);
    }
    return dice.oneIn(2) ? animal(depth) : fill(dice.oneIn(2) ? new Thing() : new Stone(), depth);
  }

  private Animal animal(int depth) {
    Animal animal = dice.pick(List.of(new Dog(), new Puppy(), new Hen()));
    animal.weight = dice.below(40) / 4f;
    animal.toy = depth > 0 ? orNull(() -> thing(depth - 1)) : null;
    return fill(animal, depth);
  }

  private <T extends Thing> T fill(T thing, int depth) {
    thing.count = dice.below(50);
    thing.held = depth > 0 ? orNull(() -> anything(depth - 1)) : null;
    made.add(thing);
    return thing;
  }

  private Valued valued() {
    return dice.pick(
        List.<Valued>of(coin(), purse(), suit(), fill(new Stone(), 0), fill(new Dog(), 0)));
  }

  private Coin coin() {
    return new Coin(dice.below(100));
  }

  private Purse purse() {
    return new Purse(orNull(this::coin), orNull(this::suit), (short) dice.bits());
  }

  private Suit suit() {
    return dice.pick(List.of(Suit.values()));
  }

  private Number number() {
    int value = dice.between(-99, 99);
    return dice.pick(
        List.<Number>of(value, value * 1.5, value / 4f, (long) value << 33, (byte) value));
  }
}
