package dev.merapi.translator.ir.type;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A scalar or array type. Types are interned, so {@code ==} compares them. The narrow kinds exist
 * only as array elements, and widen when loaded, as on the JVM.
 */
public final class Type {
  private static final int MAX_RANK = 255;
  private static final Type[] SCALARS = new Type[Kind.values().length];

  static {
    for (Kind kind : Kind.values()) {
      Type type = null;
      for (int rank = MAX_RANK; rank > 0; rank--) {
        type = new Type(kind, rank, type);
      }
      SCALARS[kind.ordinal()] = new Type(kind, 0, type);
    }
  }

  public static final Type BOOL = of(Kind.BOOL, 0);
  public static final Type I32 = of(Kind.I32, 0);
  public static final Type I64 = of(Kind.I64, 0);
  public static final Type F32 = of(Kind.F32, 0);
  public static final Type F64 = of(Kind.F64, 0);
  public static final Type REF = of(Kind.REF, 0);

  private final Kind kind;
  private final int rank;
  private final @Nullable Type array;

  private Type(Kind kind, int rank, @Nullable Type array) {
    this.kind = kind;
    this.rank = rank;
    this.array = array;
  }

  /** The type with {@code rank} array dimensions around {@code kind}. */
  public static Type of(Kind kind, int rank) {
    Type type = SCALARS[kind.ordinal()];
    while (type.rank < rank) {
      type = type.array();
    }
    return type;
  }

  /** The type that {@link #toString} writes as {@code text}. */
  public static Type parse(String text) {
    for (Kind kind : Kind.values()) {
      if (text.startsWith(kind.text)) {
        return of(kind, (text.length() - kind.text.length()) / 2);
      }
    }
    throw new IllegalArgumentException("no such type: " + text);
  }

  public Kind kind() {
    return kind;
  }

  public int rank() {
    return rank;
  }

  /** The type of an array of this. */
  public Type array() {
    return Objects.requireNonNull(array, "too many array dimensions");
  }

  /** The type of the value that a load from this array gives, and a store takes. */
  public Type loaded() {
    if (rank > 1) {
      return of(kind, rank - 1);
    }
    return switch (kind) {
      case BOOL, BYTE, SHORT, CHAR, I32 -> I32;
      case HALF, F32 -> F32;
      case I64, F64, REF -> of(kind, 0);
    };
  }

  public boolean isArray() {
    return rank > 0;
  }

  /** Whether this is an array or an object, rather than bits. */
  public boolean isReference() {
    return rank > 0 || kind == Kind.REF;
  }

  public boolean isInteger() {
    return this == I32 || this == I64;
  }

  public boolean isFloating() {
    return this == F32 || this == F64;
  }

  @Override
  public String toString() {
    return kind.text + "[]".repeat(rank);
  }
}
