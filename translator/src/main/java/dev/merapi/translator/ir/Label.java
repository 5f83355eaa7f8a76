package dev.merapi.translator.ir;

import dev.merapi.translator.ir.collect.IrNode;

/** The identity by which a BREAK or CONTINUE names an enclosing instruction. */
public final class Label extends IrNode {}
