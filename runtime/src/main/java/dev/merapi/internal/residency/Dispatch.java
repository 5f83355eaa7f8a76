package dev.merapi.internal.residency;

import dev.merapi.internal.context.CompiledShader;
import dev.merapi.internal.context.DispatchSize;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Shader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A shader with its arguments, waiting to be recorded: the addresses of plain arrays are known only
 * once {@link Placement} has seen what else the launch does with them. Objects are reused.
 */
public final class Dispatch implements DispatchSize {

  public final int[] groups = new int[AXES];

  /** The parameter block, as little-endian words. */
  public long[] block = new long[0];

  public int blockWords;
  public boolean spills;

  /** The axis along which footprints have windows, or -1. */
  public int windowAxis;

  private final List<ArrayArgument> accesses = new ArrayList<>();
  private int accessCount;
  private @Nullable CompiledShader pipeline;

  /** Takes a shader's arguments, and returns whether one of them is a huge array. */
  public boolean bind(
      Shader shader,
      long[] bits,
      @Nullable Object[] arrays,
      PendingFootprints footprints,
      ResidentTable residents) {
    blockWords = (shader.parameterBytes() + Long.BYTES - 1) / Long.BYTES;
    if (block.length < blockWords) {
      block = new long[blockWords];
    }
    Arrays.fill(block, 0, blockWords, 0);
    spills = shader.spills();
    windowAxis = -1;
    boolean hasHugeArray = false;
    List<Argument> arguments = shader.arguments();
    for (int i = shader.sizeArguments(); i < arguments.size(); i++) {
      Argument argument = arguments.get(i);
      Type type = argument.type();
      if (type == Type.I64 || type == Type.F64) {
        putLong(argument.offset(), bits[i]);
      } else if (!type.isArray()) {
        putInt(argument.offset(), (int) bits[i]);
      } else {
        Object array = arrays[i];
        int length = Operands.length(array);
        if (argument.lengthOffset() != Argument.ABSENT) {
          putInt(argument.lengthOffset(), length);
        }
        if (array != null) {
          ArrayArgument access = addAccess(argument, array, residents);
          int uses = footprints.isEmpty() ? 0 : uses(shader, arrays, array);
          footprints.describe(array, uses, length, access.footprint);
          adopt(access, argument.reads() || argument.writes() ? length : 0);
          hasHugeArray |= access.resident().isHuge();
        }
      }
    }
    return hasHugeArray;
  }

  /** How many of a shader's arguments touch the elements of this object. */
  private static int uses(Shader shader, @Nullable Object[] arrays, Object array) {
    int uses = 0;
    for (int i = 0; i < shader.arguments().size(); i++) {
      if (arrays[i] == array) {
        Argument argument = shader.arguments().get(i);
        uses += argument.reads() || argument.writes() ? 1 : 0;
      }
    }
    return uses;
  }

  private ArrayArgument addAccess(Argument argument, Object array, ResidentTable residents) {
    Resident resident = residents.of(array);
    if (accessCount == accesses.size()) {
      accesses.add(new ArrayArgument());
    }
    ArrayArgument access = accesses.get(accessCount);
    access.setResident(resident);
    access.parameter = argument.offset();
    access.start = Operands.offset(array);
    access.reads = argument.reads();
    access.writes = argument.writes();
    AtomicOperation atomics = argument.atomics();
    if (atomics != null) {
      resident.useAtomics(atomics);
      residents.awaitTurn(array, resident);
    }
    access.twin = access;
    for (int i = accessCount++ - 1; i >= 0; i--) {
      if (access(i).resident() == resident) {
        access.twin = access(i);
      }
    }
    return access;
  }

  /** Fits an access's footprint in with those of the others. */
  private void adopt(ArrayArgument access, int length) {
    Footprint footprint = access.footprint;
    footprint.rebase(access.start, length);
    if (footprint.hasWindows() && windowAxis < 0) {
      windowAxis = footprint.axis;
    } else if (footprint.axis != windowAxis) {
      footprint.stride = 0;
    }
    if (access.twin != access) {
      access.twin.footprint.include(footprint);
      access.twin.reads |= access.reads;
      access.twin.writes |= access.writes;
    }
  }

  @Override
  public long getLong(int offset) {
    return block[offset / Long.BYTES];
  }

  @Override
  public int getInt(int offset) {
    return (int) (getLong(offset) >>> (offset % Long.BYTES * Byte.SIZE));
  }

  public void putLong(int offset, long value) {
    block[offset / Long.BYTES] = value;
  }

  public void putInt(int offset, int value) {
    int shift = offset % Long.BYTES * Byte.SIZE;
    int word = offset / Long.BYTES;
    block[word] = block[word] & ~(0xffff_ffffL << shift) | Integer.toUnsignedLong(value) << shift;
  }

  public int accessCount() {
    return accessCount;
  }

  /** An access. Where several share a resident, the first one's footprint covers them all. */
  public ArrayArgument access(int index) {
    return accesses.get(index);
  }

  public CompiledShader pipeline() {
    return Objects.requireNonNull(pipeline);
  }

  public void setPipeline(CompiledShader pipeline) {
    this.pipeline = pipeline;
  }

  @Override
  public double groupCount() {
    return (double) groups[0] * groups[1] * groups[2];
  }

  /** Lets go of the arrays. */
  public void clear() {
    for (int i = 0; i < accessCount; i++) {
      access(i).setResident(null);
    }
    accessCount = 0;
    pipeline = null;
  }
}
