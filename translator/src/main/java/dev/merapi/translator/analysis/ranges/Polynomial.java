package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An i32 as a sum of products of other values, its atoms. Java's int arithmetic is a ring, so a
 * polynomial is exactly equal to its value, overflow included.
 */
public final class Polynomial {
  public static final Polynomial ZERO = new Polynomial(0);

  private static final int MAX_TERMS = 24;
  private static final int MAX_DEGREE = 6;
  private static final int MAX_DEPTH = 48;

  /** A product of atoms, whose order does not matter. */
  private static final class Product {
    static final Product ONE = new Product();

    final Value[] atoms;
    final int hash;

    Product(Value... atoms) {
      this.atoms = atoms;
      int sum = 0;
      for (Value atom : atoms) {
        sum += atom.hashCode();
      }
      hash = sum;
    }

    Product times(Product other) {
      if (atoms.length == 0 || other.atoms.length == 0) {
        return atoms.length == 0 ? other : this;
      }
      Value[] all = Arrays.copyOf(atoms, atoms.length + other.atoms.length);
      System.arraycopy(other.atoms, 0, all, atoms.length, other.atoms.length);
      return new Product(all);
    }

    /** The product of the other atoms, or null if this is not one of them. */
    @Nullable Product over(Value atom) {
      for (int i = 0; i < atoms.length; i++) {
        if (atoms[i].equals(atom)) {
          Value[] others = Arrays.copyOf(atoms, atoms.length - 1);
          System.arraycopy(atoms, i + 1, others, i, others.length - i);
          return new Product(others);
        }
      }
      return null;
    }

    int power(Value atom) {
      int power = 0;
      for (Value own : atoms) {
        power += own.equals(atom) ? 1 : 0;
      }
      return power;
    }

    boolean matches(Product other) {
      boolean same = hash == other.hash && atoms.length == other.atoms.length;
      for (int i = 0; same && this != other && i < atoms.length; i++) {
        same = power(atoms[i]) == other.power(atoms[i]);
      }
      return same;
    }
  }

  /** Expands values, and remembers what it found. */
  public static final class Expander {
    private final Set<Value> inside;
    private final Map<Value, Polynomial> known = new NodeMap<>();

    /** Expands only the values in this set, usually those of one loop: all others are atoms. */
    public Expander(Set<Value> inside) {
      this.inside = inside;
    }

    public Polynomial of(Value value) {
      return of(value, 0);
    }

    private Polynomial of(Value value, int depth) {
      Polynomial polynomial = known.get(value);
      if (polynomial == null) {
        polynomial = expand(value, depth);
        if (polynomial.size > MAX_TERMS || polynomial.degree() > MAX_DEGREE) {
          polynomial = atom(value);
        }
        known.put(value, polynomial);
      }
      return polynomial;
    }

    private Polynomial expand(Value value, int depth) {
      Instruction definition = value.definition();
      if (definition == null
          || value.type() != Type.I32
          || depth > MAX_DEPTH
          || !inside.contains(value)) {
        return atom(value);
      }
      List<Value> operands = definition.operands();
      int next = depth + 1;
      return switch (definition.opcode()) {
        case ADD -> of(operands.get(0), next).plus(of(operands.get(1), next));
        case SUB -> of(operands.get(0), next).minus(of(operands.get(1), next));
        case MUL -> of(operands.get(0), next).times(of(operands.get(1), next));
        case NEG -> of(operands.get(0), next).times(-1);
        case SHL ->
            operands.get(1).isConstant()
                ? of(operands.get(0), next).times(1 << (int) operands.get(1).bits())
                : atom(value);
        default -> atom(value);
      };
    }
  }

  /** The terms, none zero, in an order that is the same on every run. */
  private final Product[] products;

  private final int[] coefficients;
  private int size;

  /** Zero, with room for its maker to {@link #add} terms. */
  private Polynomial(int capacity) {
    products = new Product[capacity];
    coefficients = new int[capacity];
  }

  public static Polynomial of(int constant) {
    return constant == 0 ? ZERO : new Polynomial(1).add(Product.ONE, constant);
  }

  /** A value, not looked into. */
  public static Polynomial atom(Value value) {
    return value.isConstant() && value.type() == Type.I32
        ? of((int) value.bits())
        : new Polynomial(1).add(new Product(value), 1);
  }

  public Polynomial plus(Polynomial other) {
    return plus(other, 1);
  }

  public Polynomial plus(int constant) {
    return plus(of(constant));
  }

  private Polynomial plus(Polynomial other, int factor) {
    if (other.size == 0) {
      return this;
    }
    Polynomial sum = new Polynomial(size + other.size);
    System.arraycopy(products, 0, sum.products, 0, size);
    System.arraycopy(coefficients, 0, sum.coefficients, 0, size);
    sum.size = size;
    for (int i = 0; i < other.size; i++) {
      sum.add(other.products[i], factor * other.coefficients[i]);
    }
    return sum;
  }

  public Polynomial minus(Polynomial other) {
    return plus(other, -1);
  }

  public Polynomial times(int factor) {
    return ZERO.plus(this, factor);
  }

  public Polynomial times(Polynomial other) {
    Polynomial product = new Polynomial(size * other.size);
    for (int i = 0; i < size; i++) {
      for (int j = 0; j < other.size; j++) {
        product.add(products[i].times(other.products[j]), coefficients[i] * other.coefficients[j]);
      }
    }
    return product;
  }

  private Polynomial add(Product product, int coefficient) {
    int term = indexOf(product);
    if (term == size) {
      products[size] = product;
      coefficients[size++] = 0;
    }
    coefficients[term] += coefficient;
    if (coefficients[term] == 0) {
      size--;
      System.arraycopy(products, term + 1, products, term, size - term);
      System.arraycopy(coefficients, term + 1, coefficients, term, size - term);
    }
    return this;
  }

  /** The term with this product, or else the number of terms. */
  private int indexOf(Product product) {
    int term = 0;
    while (term < size && !products[term].matches(product)) {
      term++;
    }
    return term;
  }

  /** The term that has no atom. */
  public int constant() {
    int term = indexOf(Product.ONE);
    return term == size ? 0 : coefficients[term];
  }

  public boolean isConstant() {
    return degree() == 0;
  }

  public boolean is(int constant) {
    return isConstant() && constant() == constant;
  }

  /** The most atoms in one product. */
  public int degree() {
    int degree = 0;
    for (int i = 0; i < size; i++) {
      degree = Math.max(degree, products[i].atoms.length);
    }
    return degree;
  }

  public Set<Value> atoms() {
    Set<Value> atoms = new LinkedHashSet<>();
    for (int i = 0; i < size; i++) {
      Collections.addAll(atoms, products[i].atoms);
    }
    return atoms;
  }

  /** Whether any of these values is an atom. */
  public boolean mentions(Set<Value> values) {
    return termsMentioning(values) > 0;
  }

  /** How many terms have one of these values as an atom. */
  public int termsMentioning(Set<Value> values) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      for (Value atom : products[i].atoms) {
        if (values.contains(atom)) {
          count++;
          break;
        }
      }
    }
    return count;
  }

  /**
   * The {@code c} for which this is {@code c * atom + without(atom)}. It still mentions the atom if
   * this is not linear in it.
   */
  public Polynomial coefficient(Value atom) {
    Polynomial coefficient = new Polynomial(size);
    for (int i = 0; i < size; i++) {
      Product others = products[i].over(atom);
      if (others != null) {
        coefficient.add(others, coefficients[i]);
      }
    }
    return coefficient;
  }

  /** The terms that do not mention an atom. */
  public Polynomial without(Value atom) {
    return minus(coefficient(atom).times(atom(atom)));
  }

  /** Builds the value, with the constant added last so that neighbouring indices share the rest. */
  public Value build(Builder builder) {
    Value sum = Value.of(0);
    for (int i = 0; i < size; i++) {
      if (products[i].atoms.length > 0) {
        Value product = Value.of(1);
        for (Value atom : products[i].atoms) {
          product = builder.mul(product, atom);
        }
        sum = builder.add(sum, builder.mul(product, coefficients[i]));
      }
    }
    return builder.add(sum, constant());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Polynomial that && size == that.size && minus(that).size == 0;
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int i = 0; i < size; i++) {
      hash += products[i].hash ^ coefficients[i];
    }
    return hash;
  }
}
