package dev.merapi.translator.analysis.ranges;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
  public static final Polynomial ZERO = new Polynomial(Map.of());

  private static final int MAX_TERMS = 24;
  private static final int MAX_DEGREE = 6;
  private static final int MAX_DEPTH = 48;

  /** A product of atoms, whose order does not matter. */
  private record Product(List<Value> atoms) {
    static final Product ONE = new Product(List.of());

    Product times(Product other) {
      List<Value> all = new ArrayList<>(atoms);
      all.addAll(other.atoms);
      return new Product(all);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (!(other instanceof Product that) || that.atoms.size() != atoms.size()) {
        return false;
      }
      for (Value atom : atoms) {
        if (Collections.frequency(atoms, atom) != Collections.frequency(that.atoms, atom)) {
          return false;
        }
      }
      return true;
    }

    @Override
    public int hashCode() {
      int sum = 0;
      for (Value atom : atoms) {
        sum += atom.hashCode();
      }
      return sum;
    }
  }

  /** Expands values, and remembers what it found. */
  public static final class Expander {
    private final Set<Value> inside;
    private final Map<Value, Polynomial> known = new HashMap<>();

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
        if (polynomial.terms.size() > MAX_TERMS || polynomial.degree() > MAX_DEGREE) {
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

  /** Coefficients, none zero, in an order that is the same on every run. */
  private final Map<Product, Integer> terms;

  private Polynomial(Map<Product, Integer> terms) {
    this.terms = terms;
  }

  public static Polynomial of(int constant) {
    return constant == 0 ? ZERO : new Polynomial(Map.of(Product.ONE, constant));
  }

  /** A value, not looked into. */
  public static Polynomial atom(Value value) {
    return value.isConstant() && value.type() == Type.I32
        ? of((int) value.bits())
        : new Polynomial(Map.of(new Product(List.of(value)), 1));
  }

  public Polynomial plus(Polynomial other) {
    Map<Product, Integer> sum = new LinkedHashMap<>(terms);
    for (Map.Entry<Product, Integer> term : other.terms.entrySet()) {
      add(sum, term.getKey(), term.getValue());
    }
    return new Polynomial(sum);
  }

  public Polynomial plus(int constant) {
    return plus(of(constant));
  }

  public Polynomial minus(Polynomial other) {
    return plus(other.times(-1));
  }

  public Polynomial times(int factor) {
    return times(of(factor));
  }

  public Polynomial times(Polynomial other) {
    Map<Product, Integer> product = new LinkedHashMap<>();
    for (Map.Entry<Product, Integer> left : terms.entrySet()) {
      for (Map.Entry<Product, Integer> right : other.terms.entrySet()) {
        add(product, left.getKey().times(right.getKey()), left.getValue() * right.getValue());
      }
    }
    return new Polynomial(product);
  }

  private static void add(Map<Product, Integer> terms, Product product, int coefficient) {
    int sum = terms.getOrDefault(product, 0) + coefficient;
    if (sum == 0) {
      terms.remove(product);
    } else {
      terms.put(product, sum);
    }
  }

  /** The term that has no atom. */
  public int constant() {
    return terms.getOrDefault(Product.ONE, 0);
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
    for (Product product : terms.keySet()) {
      degree = Math.max(degree, product.atoms.size());
    }
    return degree;
  }

  public Set<Value> atoms() {
    Set<Value> atoms = new LinkedHashSet<>();
    for (Product product : terms.keySet()) {
      atoms.addAll(product.atoms);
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
    for (Product product : terms.keySet()) {
      count += Collections.disjoint(values, product.atoms) ? 0 : 1;
    }
    return count;
  }

  /**
   * The {@code c} for which this is {@code c * atom + without(atom)}. It still mentions the atom if
   * this is not linear in it.
   */
  public Polynomial coefficient(Value atom) {
    Map<Product, Integer> coefficient = new LinkedHashMap<>();
    for (Map.Entry<Product, Integer> term : terms.entrySet()) {
      List<Value> others = new ArrayList<>(term.getKey().atoms);
      if (others.remove(atom)) {
        add(coefficient, new Product(others), term.getValue());
      }
    }
    return new Polynomial(coefficient);
  }

  /** The terms that do not mention an atom. */
  public Polynomial without(Value atom) {
    return minus(coefficient(atom).times(atom(atom)));
  }

  /** Builds the value, with the constant added last so that neighbouring indices share the rest. */
  public Value build(Builder builder) {
    Value sum = Value.of(0);
    for (Map.Entry<Product, Integer> term : terms.entrySet()) {
      if (!term.getKey().atoms.isEmpty()) {
        Value product = Value.of(1);
        for (Value atom : term.getKey().atoms) {
          product = builder.mul(product, atom);
        }
        sum = builder.add(sum, builder.mul(product, term.getValue()));
      }
    }
    return builder.add(sum, constant());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Polynomial that && terms.equals(that.terms);
  }

  @Override
  public int hashCode() {
    return terms.hashCode();
  }
}
