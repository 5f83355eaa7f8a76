package dev.merapi.translator.outline;

import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.Size;
import java.util.ArrayList;
import java.util.List;

/** Places a shader's arguments in its parameter block. */
final class ArgumentLayout {
  private ArgumentLayout() {}

  /** All that takes 64 bits comes first, so nothing is lost to padding. */
  static Shader.Signature signature(
      Function body,
      Position position,
      Provenance provenance,
      int sizeArguments,
      List<Size> groupSize,
      Target target) {
    int nextWide = Abi.HEADER_BYTES;
    int nextNarrow = nextWide;
    for (Value parameter : body.parameters()) {
      nextNarrow += isWide(parameter.type()) ? Long.BYTES : 0;
    }
    List<Argument> arguments = new ArrayList<>();
    for (Value parameter : body.parameters()) {
      int offset = Argument.ABSENT;
      int lengthOffset = Argument.ABSENT;
      if (isWide(parameter.type())) {
        offset = nextWide;
        nextWide += Long.BYTES;
      } else if (arguments.size() >= sizeArguments) {
        offset = nextNarrow;
        nextNarrow += Integer.BYTES;
      }
      if (provenance.has(parameter, Provenance.Use.MEASURED)) {
        lengthOffset = nextNarrow;
        nextNarrow += Integer.BYTES;
      }
      boolean reads = provenance.has(parameter, Provenance.Use.READ);
      boolean writes = provenance.has(parameter, Provenance.Use.WRITTEN);
      arguments.add(
          new Argument(
              parameter.type(),
              offset,
              lengthOffset,
              reads,
              writes,
              provenance.atomics(parameter)));
    }
    boolean spills = nextNarrow > target.pushBytes();
    return new Shader.Signature(
        body.name(),
        position,
        List.copyOf(arguments),
        sizeArguments,
        nextNarrow,
        spills,
        List.copyOf(groupSize));
  }

  private static boolean isWide(Type type) {
    return type.isArray() || type.kind().bytes() == Long.BYTES;
  }
}
