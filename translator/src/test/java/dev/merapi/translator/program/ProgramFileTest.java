package dev.merapi.translator.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.management.ThreadMXBean;
import dev.merapi.translator.StoredEmitter;
import dev.merapi.translator.backend.spirv.Shaders;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.ActualClass;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Printer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ProgramFileTest {
  private static final Program PROGRAM = program();
  private static final byte[] FILE = ProgramFile.write(PROGRAM);

  private static Program program() {
    Program outlined =
        Shaders.program(
            Target.BASELINE,
            "",
            "%a: f64[], %n: i32",
            """
        %tile: i8[] = shared_array 1(%n)
        for ^k [LT, false](0, %n, 1) (%k: i32) {
          check_index(%k, %i) at ["app.K", "run", null, 3, false, null]
          %x: f64 = load(%a, %k)
          %y: f64 = mul(%x, -1.5d)
          store(%a, %i, %y)
          continue ^k()
        }
        """);
    Assumption assumption =
        new Assumption(
            AccessPath.ofStatic("app/K", "fé"), List.of(ActualClass.named("app/Circle")));
    return new Program(
        outlined.plan(),
        outlined.shaders(),
        List.of(assumption),
        Map.of("app/K", -7L, "app/Circle", 9L),
        null,
        false);
  }

  @Test
  void everythingComesBack() throws IOException {
    Program read = ProgramFile.read(FILE, StoredEmitter.INSTANCE);
    assertThat(Printer.printWithPositions(read.plan()))
        .isEqualTo(Printer.printWithPositions(PROGRAM.plan()));
    assertThat(read.assumptions()).isEqualTo(PROGRAM.assumptions());
    assertThat(read.classHashes()).isEqualTo(PROGRAM.classHashes());
    Shader shader = read.shaders().get(0);
    Shader original = PROGRAM.shaders().get(0);
    assertThat(shader.signature()).isEqualTo(original.signature());
    assertThat(shader.code().traits()).isEqualTo(original.code().traits());
    assertThat(shader.code().spirv()).isEqualTo(original.code().spirv());
    assertThat(read.runsOn(Target.BASELINE)).isTrue();
    assertThat(read.runsOn(Target.MINIMAL)).isFalse();
  }

  @Test
  void translatingAgainGivesTheSameBytes() {
    assertThat(ProgramFile.write(program())).isEqualTo(FILE);
  }

  @Test
  void anyFlippedBitOrTruncationIsNoticed() {
    for (int i = 0; i < FILE.length; i++) {
      byte[] flipped = FILE.clone();
      flipped[i] ^= (byte) (1 << i % Byte.SIZE);
      assertThatIOException().isThrownBy(() -> ProgramFile.read(flipped, StoredEmitter.INSTANCE));
      byte[] truncated = Arrays.copyOf(FILE, i);
      assertThatIOException().isThrownBy(() -> ProgramFile.read(truncated, StoredEmitter.INSTANCE));
    }
  }

  @Test
  @Timeout(60)
  void nonsenseUnderARightChecksumFailsCleanly() {
    Random random = new Random(1);
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    int refused = 0;
    for (int trial = 0; trial < 1500; trial++) {
      byte[] body = Arrays.copyOfRange(FILE, Integer.BYTES, FILE.length);
      for (int changes = 1 + random.nextInt(4); changes > 0; changes--) {
        body[random.nextInt(body.length)] = (byte) random.nextInt();
      }
      long before = threads.getCurrentThreadAllocatedBytes();
      try {
        ProgramFile.read(ProgramFile.seal(body), StoredEmitter.INSTANCE);
      } catch (IOException expected) {
        refused++;
      }
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
    }
    assertThat(refused).isPositive();
  }

  @Test
  void anyInstructionsSurviveTheEncoding() {
    Random random = new Random(2);
    for (int trial = 0; trial < 200; trial++) {
      int[] module = random.ints(300).map(word -> word >> random.nextInt(32)).toArray();
      module[3] = 1 + random.nextInt(1000);
      for (int at = 5; at < module.length; at += module[at] >>> 16) {
        module[at] =
            Math.min(1 + random.nextInt(12), module.length - at) << 16 | random.nextInt(80);
      }
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      CompactSpirv.encode(module, out);
      assertThat(CompactSpirv.decode(ByteBuffer.wrap(out.toByteArray()))).isEqualTo(module);
    }
  }
}
