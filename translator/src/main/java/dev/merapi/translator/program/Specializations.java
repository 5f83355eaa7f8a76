package dev.merapi.translator.program;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions of one shader, each for one combination of the values of some arguments. */
public final class Specializations {
  /** Beyond this many the oldest is dropped, which bounds both the memory and the search. */
  private static final int LIMIT = 256;

  /** The back end, which a program that is only read and run must not load. */
  public interface Emitter {
    /** Emits a body, with the fixed arguments as constants if their bits are given. */
    ShaderCode emit(
        Function body, Shader.Signature signature, Terms terms, long @Nullable [] arguments);
  }

  /**
   * What the back end needs besides the body. Arguments are given by their numbers.
   *
   * @param fixed those that are constants in each version
   * @param unchanging the arrays that nothing writes while the shader runs
   * @param isBounded whether only launches whose loops are short use it
   */
  public record Terms(
      List<Integer> fixed, List<Integer> unchanging, Target target, boolean isBounded) {}

  record Version(long[] arguments, Shader shader) {}

  final Supplier<Function> body;
  final Terms terms;

  private final Shader.Signature signature;
  private final Emitter emitter;
  private final int[] fixed;
  private final List<Version> versions = new ArrayList<>();

  /** Starts with no version. The body is asked for only when one is emitted. */
  public Specializations(
      Supplier<Function> body, Shader.Signature signature, Terms terms, Emitter emitter) {
    this.body = body;
    this.signature = signature;
    this.terms = terms;
    this.emitter = emitter;
    fixed = terms.fixed().stream().mapToInt(Integer::intValue).toArray();
  }

  /** The shader whose launches run these versions. */
  public Shader shader() {
    return new Shader(signature, () -> emitter.emit(body.get(), signature, terms, null), this);
  }

  synchronized Shader find(long[] arguments) {
    for (int index = versions.size() - 1; index >= 0; index--) {
      if (serves(versions.get(index), arguments)) {
        return versions.get(index).shader;
      }
    }
    long[] kept = arguments.clone();
    Shader made = new Shader(signature, () -> emitter.emit(body.get(), signature, terms, kept));
    add(new Version(kept, made));
    return made;
  }

  synchronized void add(Version version) {
    if (versions.size() == LIMIT) {
      versions.remove(0);
    }
    versions.add(version);
  }

  synchronized List<Version> versions() {
    return List.copyOf(versions);
  }

  private boolean serves(Version version, long[] arguments) {
    for (int index : fixed) {
      if (version.arguments[index] != arguments[index]) {
        return false;
      }
    }
    return true;
  }
}
