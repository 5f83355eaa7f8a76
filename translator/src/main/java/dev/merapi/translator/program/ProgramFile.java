package dev.merapi.translator.program;

import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Attributes;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.ir.Printer;
import dev.merapi.translator.ir.Tokens;
import dev.merapi.translator.ir.attribute.Quirk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a program: a checksum, a fingerprint of the format, the plan and the metadata
 * as text, and each shader's module in the encoding of {@link CompactSpirv}.
 */
public final class ProgramFile {
  /** To be raised when the meaning of stored programs changes in a way the fingerprint misses. */
  private static final int VERSION = 2;

  private static final int FINGERPRINT = fingerprint();

  /** All of a program but its plan and its modules. It is public only for {@link Attributes}. */
  public record Metadata(
      List<Assumption> assumptions,
      List<String> classes,
      List<Long> hashes,
      List<Shader.Signature> signatures,
      List<ShaderCode.Traits> traits,
      Program.@Nullable Unbuilt unbuilt) {}

  private ProgramFile() {}

  /** Emits every shader that is built. Equal programs give equal bytes. */
  public static byte[] write(Program program) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    Varints.write(FINGERPRINT, body);
    writeText(Printer.printWithPositions(program.plan()), body);
    StringBuilder metadata = new StringBuilder();
    Attributes.write(metadata(program), metadata);
    writeText(metadata.toString(), body);
    for (Shader shader : program.shaders()) {
      CompactSpirv.encode(shader.code().spirv(), body);
    }
    return seal(body.toByteArray());
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws IOException if it is damaged or in another version's format
   */
  public static Program read(byte[] file) throws IOException {
    try {
      ByteBuffer in = ByteBuffer.wrap(file);
      if (in.getInt() != checksum(in.slice())) {
        throw new IOException("the stored program is damaged");
      }
      if (Varints.read(in) != FINGERPRINT) {
        throw new IOException("the stored program is from another version of Merapi");
      }
      Function plan = Parser.parse(readText(in));
      return assemble(plan, Attributes.read(Metadata.class, new Tokens(readText(in))), in);
    } catch (RuntimeException e) {
      // The parsers say in several ways that text is malformed.
      throw new IOException("the stored program is malformed", e);
    }
  }

  /** Puts the checksum before a file's body. */
  static byte[] seal(byte[] body) {
    return ByteBuffer.allocate(Integer.BYTES + body.length)
        .putInt(checksum(ByteBuffer.wrap(body)))
        .put(body)
        .array();
  }

  private static Metadata metadata(Program program) {
    List<Shader.Signature> signatures = new ArrayList<>();
    List<ShaderCode.Traits> traits = new ArrayList<>();
    for (Shader shader : program.shaders()) {
      signatures.add(shader.signature());
      traits.add(shader.code().traits());
    }
    Map<String, Long> hashes = new TreeMap<>(program.classHashes());
    return new Metadata(
        program.assumptions(),
        new ArrayList<>(hashes.keySet()),
        new ArrayList<>(hashes.values()),
        signatures,
        traits,
        program.unbuilt());
  }

  private static Program assemble(Function plan, Metadata metadata, ByteBuffer modules) {
    List<Shader> shaders = new ArrayList<>();
    for (int i = 0; i < metadata.signatures().size(); i++) {
      ShaderCode code = new ShaderCode(CompactSpirv.decode(modules), metadata.traits().get(i));
      shaders.add(new Shader(metadata.signatures().get(i), code));
    }
    Map<String, Long> hashes = new HashMap<>();
    for (int i = 0; i < metadata.classes().size(); i++) {
      hashes.put(metadata.classes().get(i), metadata.hashes().get(i));
    }
    return new Program(
        plan,
        new CopyOnWriteArrayList<>(shaders),
        List.copyOf(metadata.assumptions()),
        Map.copyOf(hashes),
        metadata.unbuilt());
  }

  private static void writeText(String text, ByteArrayOutputStream out) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    Varints.write(bytes.length, out);
    out.writeBytes(bytes);
  }

  private static String readText(ByteBuffer in) {
    byte[] bytes = new byte[Varints.readCount(in)];
    in.get(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return (int) checksum.getValue();
  }

  /** Modules know quirks by number, so a change to the list makes them stale. */
  private static int fingerprint() {
    int fingerprint = VERSION;
    for (Quirk quirk : Quirk.values()) {
      fingerprint = 31 * fingerprint + quirk.name().hashCode();
    }
    return fingerprint & Integer.MAX_VALUE;
  }
}
