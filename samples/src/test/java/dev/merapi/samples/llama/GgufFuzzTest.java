package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Models with damaged headers load, or are refused, within caps on memory and time. */
class GgufFuzzTest {
  private static final int TRIALS = Integer.getInteger("merapi.seeds", 300);
  private static final long MOST_HEAP_BYTES = 16 << 20;
  private static final byte[] TELLING = {0, 1, 2, 8, 9, 0x7f, -128, -1};

  @Test
  @Timeout(60)
  void nothingButAnIoExceptionComesOut(@TempDir Path folder) throws IOException {
    Path path = folder.resolve("model.gguf");
    GeneratedModel.TINY.describe(TensorType.Q8_0).writeTo(path);
    byte[] whole = Files.readAllBytes(path);
    int header = new String(whole, ISO_8859_1).lastIndexOf(".weight") + 40;
    Random random = new Random(1);
    int refused = 0;
    try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
      for (int trial = 0; trial < TRIALS; trial++) {
        byte[] damaged = Arrays.copyOf(whole, header);
        for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
          // The sizes come early, and the rest is mostly the names of tokens.
          int at = random.nextInt(random.nextBoolean() ? 700 : header);
          damaged[at] =
              random.nextBoolean()
                  ? TELLING[random.nextInt(TELLING.length)]
                  : (byte) random.nextInt();
        }
        file.write(ByteBuffer.wrap(damaged), 0);
        long before = allocatedBytes();
        refused += loads(path) ? 0 : 1;
        assertThat(allocatedBytes() - before).as("trial %d", trial).isLessThan(MOST_HEAP_BYTES);
      }
    }
    assertThat(refused).isBetween(1, TRIALS - 1);
  }

  private static long allocatedBytes() {
    return ManagementFactory.getPlatformMXBean(ThreadMXBean.class).getCurrentThreadAllocatedBytes();
  }

  private static boolean loads(Path path) {
    try (GgufFile file = GgufFile.open(path)) {
      Tokenizer tokenizer = Tokenizer.of(file);
      tokenizer.encode(LlamaTest.TEXT);
      Transformer.load(file, tokenizer.size(), 32, (done, total) -> {}).close();
      return true;
    } catch (IOException refusal) {
      return false;
    }
  }
}
