package dev.merapi.translator.program;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** The versions of one shader, each for one combination of the values of some arguments. */
public final class Specializations {
  /** Beyond this many the oldest is dropped, which bounds both the memory and the search. */
  private static final int LIMIT = 256;

  private record Version(long[] arguments, Shader shader) {}

  private final BitSet fixed;
  private final Function<long[], Shader> maker;
  private final List<Version> versions = new ArrayList<>();

  /**
   * Starts with no version.
   *
   * @param fixed the arguments that are constants in each version
   * @param maker makes the version for a launch whose arguments have the given bits
   */
  public Specializations(BitSet fixed, Function<long[], Shader> maker) {
    this.fixed = fixed;
    this.maker = maker;
  }

  synchronized Shader find(long[] arguments) {
    for (int index = versions.size() - 1; index >= 0; index--) {
      if (serves(versions.get(index), arguments)) {
        return versions.get(index).shader;
      }
    }
    if (versions.size() == LIMIT) {
      versions.remove(0);
    }
    Shader made = maker.apply(arguments);
    versions.add(new Version(arguments.clone(), made));
    return made;
  }

  private boolean serves(Version version, long[] arguments) {
    for (int index = fixed.nextSetBit(0); index >= 0; index = fixed.nextSetBit(index + 1)) {
      if (version.arguments[index] != arguments[index]) {
        return false;
      }
    }
    return true;
  }
}
