package dev.merapi.translator.ir;

/** The identity by which a BREAK or CONTINUE names an enclosing instruction. */
public final class Label {}
