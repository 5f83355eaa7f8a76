package dev.merapi.translator.backend.spirv.module;

/**
 * The scalar instructions of the GLSL.std.450 set, for which LWJGL has no constants. Generated from
 * Khronos' extinst.glsl.std.450.grammar.json; a test compares them with the disassembler's names.
 */
public enum Glsl {
  ROUND(1),
  ROUND_EVEN(2),
  TRUNC(3),
  F_ABS(4),
  S_ABS(5),
  F_SIGN(6),
  S_SIGN(7),
  FLOOR(8),
  CEIL(9),
  FRACT(10),
  SIN(13),
  COS(14),
  TAN(15),
  ASIN(16),
  ACOS(17),
  ATAN(18),
  SINH(19),
  COSH(20),
  TANH(21),
  ASINH(22),
  ACOSH(23),
  ATANH(24),
  ATAN2(25),
  POW(26),
  EXP(27),
  LOG(28),
  EXP2(29),
  LOG2(30),
  SQRT(31),
  INVERSE_SQRT(32),
  F_MIN(37),
  U_MIN(38),
  S_MIN(39),
  F_MAX(40),
  U_MAX(41),
  S_MAX(42),
  F_CLAMP(43),
  U_CLAMP(44),
  S_CLAMP(45),
  FMA(50),
  LDEXP(53),
  PACK_HALF2X16(58),
  UNPACK_HALF2X16(62),
  FIND_I_LSB(73),
  FIND_S_MSB(74),
  FIND_U_MSB(75),
  N_MIN(79),
  N_MAX(80),
  N_CLAMP(81);

  static final String SET_NAME = "GLSL.std.450";

  final int number;

  Glsl(int number) {
    this.number = number;
  }
}
