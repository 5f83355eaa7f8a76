package dev.merapi.translator.program;

import dev.merapi.translator.ir.attribute.Fault;

/**
 * The memory that shaders share with the runtime. Offsets are in bytes, and data is little-endian.
 *
 * <p><b>The parameter block</b> is a header followed by the shader's arguments, and is passed as
 * push constants; there are no descriptor sets. A block that is too large to push goes whole into a
 * buffer, and what is pushed is its header followed by that buffer's address.
 *
 * <p><b>The status block</b> starts as zeros, and serves a batch of dispatches. These number their
 * fault sites consecutively: each is told in {@link #SITE_BASE} how many came before it. A shader
 * returns at once if an earlier one has faulted, so a dispatch that has sites must be complete
 * before the next begins.
 *
 * <p><b>Arrays</b> are device addresses. Their buffers are padded to a multiple of four bytes,
 * because some devices reach bytes only through words.
 */
public final class Abi {
  /** The name of every module's entry point. */
  public static final String ENTRY_POINT = "main";

  /** Parameter block, 64 bits: the address of the status block, a multiple of 8. */
  public static final int STATUS_ADDRESS = 0;

  /** Parameter block, three times 32 bits: what is added to the group's id in x, y and z. */
  public static final int BASE_GROUP = 8;

  /** Parameter block, 32 bits: how many fault sites the batch's earlier dispatches have. */
  public static final int SITE_BASE = 20;

  /** Parameter block: where the arguments begin. */
  public static final int HEADER_BYTES = 24;

  /** Push constants, 64 bits: the address, a multiple of 8, of a block too large to push. */
  public static final int SPILL_ADDRESS = HEADER_BYTES;

  /** How much is pushed for a block that is too large to push. */
  public static final int SPILL_PUSH_BYTES = SPILL_ADDRESS + Long.BYTES;

  /** Status block, 32 bits: zero, or for the first fault its site base + site index + 1. */
  public static final int FAULT = 0;

  /** Status block, 32 bits: the host makes it non-zero to stop long loops. */
  public static final int STOP = 4;

  /** Status block, 64 bits each: the first fault's operands, as raw bits extended with zeros. */
  public static final int FAULT_OPERANDS = 8;

  /** The most operands that a fault can record. */
  public static final int MAX_FAULT_OPERANDS = Fault.MAX_ARGUMENTS;

  /** The size of the status block. */
  public static final int STATUS_BYTES = FAULT_OPERANDS + MAX_FAULT_OPERANDS * Long.BYTES;

  /** An array of arrays is a table of rows of this size, each starting with a 64-bit address. */
  public static final int ROW_BYTES = 16;

  /** Row, 32 bits: the length of the row's array. */
  public static final int ROW_LENGTH = 8;

  /** The length of a null array. */
  public static final int NULL_LENGTH = -1;

  /** Drivers compute offsets in 32 bits, so an array of more bytes than this is <i>huge</i>. */
  public static final long MAX_ORDINARY_ARRAY_BYTES = 1L << 31;

  /**
   * The specialisation constant, of 32 bits, that holds a shader's first size argument; the others
   * follow. The numbers below it are those of the quirks, which are booleans.
   */
  public static final int FIRST_SIZE_CONSTANT = 64;

  private Abi() {}
}
