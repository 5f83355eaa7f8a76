package dev.merapi.translator.ir.attribute;

import java.util.List;

/**
 * One step of the host's work of making the exception of a {@link Fault}. Each gives a value, and
 * the last gives the exception. Those that {@linkplain Action#isEager are eager} run in order, and
 * the others when their value is first needed.
 *
 * @param member the field or method, or in part the class, type or text, that the action names
 * @param number for an eager step, {@link #IN_TRY} or 0
 * @param inputs the indices of the steps whose values it takes
 */
public record HostStep(Action action, Member member, long number, List<Integer> inputs) {
  /** Marks a step whose own exception a handler in the kernel may catch. */
  public static final long IN_TRY = 1;

  /** What a step does. */
  public enum Action {
    /** The check's argument of this number, as the primitive type of the descriptor. */
    ARGUMENT,
    /** The primitive of the descriptor's type that has the number as its bits. */
    CONSTANT,
    NULL,
    /** The member's name. */
    STRING,
    /** The owner's class. */
    CLASS,
    /** The owner's constant with the input as its ordinal, or null for -1. */
    ENUM,
    /** The value after the first true guard, of inputs that are guards and values in turn. */
    CHOICE,
    /** The launch's operand of this number. */
    OPERAND,
    /** A field of the input, or a static field if there is none, on the way to a passed object. */
    FOLLOW,
    /** The element of an array at an index. */
    ELEMENT,
    /** The input, an object of the launch, which must hold nothing that the kernel writes. */
    UNCHANGED,
    /** An array of the owner's class that holds the inputs. */
    ARRAY,
    /** An object of the owner's class, made without its constructors from FIELD inputs. */
    OBJECT,
    /** As OBJECT, after two inputs for the message and the cause. */
    EXCEPTION,
    /** The input, as the value of a field. */
    FIELD,
    /** A box or a record of the owner's class that holds the inputs. */
    VALUE,
    /** The texts of the inputs, joined. */
    CONCATENATE,
    GET_STATIC,
    GET_FIELD,
    CONSTRUCT,
    INVOKE_STATIC,
    INVOKE_SPECIAL,
    INVOKE_VIRTUAL;

    /** Whether it stands for an instruction of the kernel, whose place in the order matters. */
    public boolean isEager() {
      return compareTo(CONCATENATE) >= 0;
    }
  }
}
