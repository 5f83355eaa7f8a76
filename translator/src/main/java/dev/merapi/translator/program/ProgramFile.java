package dev.merapi.translator.program;

import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Attributes;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.ir.Printer;
import dev.merapi.translator.ir.Tokens;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.program.Specializations.Version;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The stored form of a program: a checksum, a fingerprint of the format, the plan and the metadata
 * as text, and each shader's modules in the encoding of {@link CompactSpirv}. A specialised shader
 * has its body too, as text.
 */
public final class ProgramFile {
  /** To be raised when the meaning of stored programs changes in a way the fingerprint misses. */
  private static final int VERSION = 3;

  private static final int FINGERPRINT = fingerprint();

  /** All of a program but its plan and its modules. It is public only for {@link Attributes}. */
  public record Metadata(
      List<Assumption> assumptions,
      List<String> classes,
      List<Long> hashes,
      List<StoredShader> shaders,
      Program.@Nullable Unbuilt unbuilt,
      boolean hasTraps) {}

  /** A shader, which has one module unless it has the terms of a specialised one. */
  public record StoredShader(
      Shader.Signature signature,
      Specializations.@Nullable Terms terms,
      List<StoredModule> modules) {}

  /** What goes with a module: for a version of a specialised shader, the arguments it is for. */
  public record StoredModule(List<Long> arguments, ShaderCode.Traits traits) {}

  private ProgramFile() {}

  /** Emits every shader that is built. Equal programs give equal bytes. */
  public static byte[] write(Program program) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    Varints.write(FINGERPRINT, body);
    writeText(Printer.printWithPositions(program.plan()), body);
    ByteArrayOutputStream modules = new ByteArrayOutputStream();
    List<StoredShader> shaders = new ArrayList<>();
    for (Shader shader : program.shaders()) {
      shaders.add(writeShader(shader, modules));
    }
    StringBuilder metadata = new StringBuilder();
    Attributes.write(metadata(program, shaders), metadata);
    writeText(metadata.toString(), body);
    body.writeBytes(modules.toByteArray());
    return seal(body.toByteArray());
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @param emitter makes the versions of specialised shaders that the file lacks
   * @throws IOException if it is damaged or in another version's format
   */
  public static Program read(byte[] file, Specializations.Emitter emitter) throws IOException {
    try {
      ByteBuffer in = ByteBuffer.wrap(file);
      if (in.getInt() != checksum(in.slice())) {
        throw new IOException("the stored program is damaged");
      }
      if (Varints.read(in) != FINGERPRINT) {
        throw new IOException("the stored program is from another version of Merapi");
      }
      Function plan = Parser.parse(readText(in));
      return assemble(plan, Attributes.read(Metadata.class, new Tokens(readText(in))), in, emitter);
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

  private static StoredShader writeShader(Shader shader, ByteArrayOutputStream out) {
    Specializations specializations = shader.specializations;
    List<Version> versions = List.of(new Version(new long[0], shader));
    if (specializations != null) {
      writeText(Printer.printWithPositions(specializations.body.get()), out);
      versions = specializations.versions();
    }
    List<StoredModule> modules = new ArrayList<>();
    for (Version version : versions) {
      ShaderCode code = version.shader().code();
      CompactSpirv.encode(code.spirv(), out);
      modules.add(
          new StoredModule(Arrays.stream(version.arguments()).boxed().toList(), code.traits()));
    }
    return new StoredShader(
        shader.signature(), specializations == null ? null : specializations.terms, modules);
  }

  private static Shader readShader(
      StoredShader stored, ByteBuffer in, Specializations.Emitter emitter) {
    if (stored.terms() == null) {
      return readModule(stored, stored.modules().get(0), in);
    }
    String body = readText(in);
    Specializations specializations =
        new Specializations(() -> Parser.parse(body), stored.signature(), stored.terms(), emitter);
    for (StoredModule module : stored.modules()) {
      long[] arguments = module.arguments().stream().mapToLong(Long::longValue).toArray();
      specializations.add(new Version(arguments, readModule(stored, module, in)));
    }
    return specializations.shader();
  }

  private static Shader readModule(StoredShader shader, StoredModule module, ByteBuffer in) {
    return new Shader(shader.signature(), new ShaderCode(CompactSpirv.decode(in), module.traits()));
  }

  private static Metadata metadata(Program program, List<StoredShader> shaders) {
    Map<String, Long> hashes = new TreeMap<>(program.classHashes());
    return new Metadata(
        program.assumptions(),
        new ArrayList<>(hashes.keySet()),
        new ArrayList<>(hashes.values()),
        shaders,
        program.unbuilt(),
        program.hasTraps());
  }

  private static Program assemble(
      Function plan, Metadata metadata, ByteBuffer modules, Specializations.Emitter emitter) {
    List<Shader> shaders = new ArrayList<>();
    for (StoredShader stored : metadata.shaders()) {
      shaders.add(readShader(stored, modules, emitter));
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
        metadata.unbuilt(),
        metadata.hasTraps());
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
