package dev.merapi.translator.ir.type;

/** What a scalar, or the innermost element of an array, is. */
public enum Kind {
  BOOL("bool", 1),
  BYTE("i8", 1),
  SHORT("i16", 2),
  CHAR("u16", 2),
  HALF("f16", 2),
  I32("i32", 4),
  I64("i64", 8),
  F32("f32", 4),
  F64("f64", 8),
  /** A Java object, which only the host can hold. */
  REF("ref", 0);

  final String text;
  private final int bytes;

  Kind(String text, int bytes) {
    this.text = text;
    this.bytes = bytes;
  }

  /** The size of one array element. */
  public int bytes() {
    return bytes;
  }
}
