package dev.merapi.translator.analysis.integer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Linear comparisons joined by and, or and not. What the bounds decide is folded at once. */
public final class Constraint {
  enum Shape {
    NOT_NEGATIVE,
    ZERO,
    ALL,
    ANY
  }

  private static final long FARTHEST = 1L << 62;
  private static final AffineForm NONE = AffineForm.of(0);

  public static final Constraint TRUE = new Constraint(Shape.ALL, NONE, List.of());
  public static final Constraint FALSE = new Constraint(Shape.ANY, NONE, List.of());

  final Shape shape;
  final AffineForm form;
  final List<Constraint> parts;
  private @Nullable Constraint negation;

  private Constraint(Shape shape, AffineForm form, List<Constraint> parts) {
    this.shape = shape;
    this.form = form;
    this.parts = parts;
  }

  public static Constraint atMost(AffineForm a, AffineForm b) {
    AffineForm slack = b.minus(a);
    if (slack.low() >= 0 || slack.high() < 0) {
      return slack.low() >= 0 ? TRUE : FALSE;
    }
    return comparison(Shape.NOT_NEGATIVE, slack);
  }

  public static Constraint less(AffineForm a, AffineForm b) {
    return atMost(a.plus(1), b);
  }

  public static Constraint equal(AffineForm a, AffineForm b) {
    AffineForm difference = a.minus(b);
    if (difference.low() > 0 || difference.high() < 0) {
      return FALSE;
    }
    return difference.isConstant() ? TRUE : comparison(Shape.ZERO, difference);
  }

  private static Constraint comparison(Shape shape, AffineForm form) {
    if (form.low() < -FARTHEST || form.high() > FARTHEST) {
      throw new ArithmeticException("too large to negate");
    }
    return new Constraint(shape, form, List.of());
  }

  /** A constraint that always holds, but brings the variables of a form into a problem. */
  public static Constraint mentioning(AffineForm form) {
    Constraint test = new Constraint(Shape.NOT_NEGATIVE, form, List.of());
    return new Constraint(Shape.ANY, NONE, List.of(TRUE, test));
  }

  public Constraint and(Constraint other) {
    return join(Shape.ALL, other, TRUE, FALSE);
  }

  public Constraint or(Constraint other) {
    return join(Shape.ANY, other, FALSE, TRUE);
  }

  private Constraint join(
      Shape joined, Constraint other, Constraint neutral, Constraint absorbing) {
    if (this == neutral || other == absorbing || this == other) {
      return other;
    }
    return other == neutral || this == absorbing
        ? this
        : new Constraint(joined, NONE, List.of(this, other));
  }

  /** The first constraint where this one holds, and the second elsewhere. */
  public Constraint choose(Constraint yes, Constraint no) {
    return yes == no ? yes : and(yes).or(not().and(no));
  }

  public Constraint not() {
    if (this == TRUE || this == FALSE) {
      return this == TRUE ? FALSE : TRUE;
    }
    Constraint known = negation;
    if (known == null) {
      known =
          switch (shape) {
            case NOT_NEGATIVE -> less(form, NONE);
            case ZERO -> less(form, NONE).or(less(NONE, form));
            case ALL -> parts.get(0).not().or(parts.get(1).not());
            case ANY -> parts.get(0).not().and(parts.get(1).not());
          };
      negation = known;
    }
    return known;
  }
}
