package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.util.List;

/** What a {@link TypeRules rule} allows as the type of one operand or result. */
enum TypePattern {
  BOOL,
  I32,
  I64,
  F64,
  INTEGER,
  INTEGER_OR_BOOL,
  FLOATING,
  NUMBER,
  /** A number or a boolean. */
  SCALAR,
  /** An array or an object. */
  REFERENCE,
  /** An array of any rank. */
  ARRAY,
  /** An array of one dimension whose elements are primitives. */
  PRIMITIVES,
  /** An array of arrays or of objects. */
  TABLE,
  ANY,
  /** The type of the first operand. */
  FIRST,
  /** The type that a load from the first operand gives. */
  ELEMENT;

  /** Whether a type fits, in an instruction with these operands. */
  boolean allows(Type type, List<Type> operands) {
    return switch (this) {
      case BOOL -> type == Type.BOOL;
      case I32 -> type == Type.I32;
      case I64 -> type == Type.I64;
      case F64 -> type == Type.F64;
      case INTEGER -> type.isInteger();
      case INTEGER_OR_BOOL -> type.isInteger() || type == Type.BOOL;
      case FLOATING -> type.isFloating();
      case NUMBER -> type.isInteger() || type.isFloating();
      case SCALAR -> type.isInteger() || type.isFloating() || type == Type.BOOL;
      case REFERENCE -> type.isReference();
      case ARRAY -> type.isArray();
      case PRIMITIVES -> type.isArray() && !type.loaded().isReference();
      case TABLE -> type.isArray() && type.loaded().isReference();
      case ANY -> true;
      case FIRST -> type == operands.get(0);
      case ELEMENT -> type == operands.get(0).loaded();
    };
  }
}
