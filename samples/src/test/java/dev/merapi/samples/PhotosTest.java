package dev.merapi.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import java.awt.Color;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures are 32 by 16, red on the left and blue on the right, except the grey ones. */
class PhotosTest {
  @TempDir Path folder;
  private final List<String> warnings = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"progressive.jpg", "cmyk.jpg", "lossless.webp", "cmyk.tif"})
  void readsColours(String name) throws IOException {
    Picture picture = read(fixture(name));
    assertRedThenBlue(picture.pixels()[0], picture.pixels()[31]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"turned-clockwise.jpg", "turned-clockwise.tif"})
  void turnsAPhotoUpright(String name) throws IOException {
    Picture picture = read(fixture(name));
    assertThat(picture.width()).isEqualTo(16);
    assertRedThenBlue(picture.pixels()[8], picture.pixels()[31 * 16 + 8]);
  }

  @ParameterizedTest
  @CsvSource({
    "1, 123456",
    "2, 321654",
    "3, 654321",
    "4, 456123",
    "5, 142536",
    "6, 415263",
    "7, 635241",
    "8, 362514"
  })
  void knowsEveryOrientation(int orientation, String expected) {
    Picture upright = Photos.upright(new Picture(3, 2, new int[] {1, 2, 3, 4, 5, 6}), orientation);
    assertThat(upright.pixels())
        .containsExactly(expected.chars().map(Character::getNumericValue).toArray());
  }

  @Test
  void warnsOfAPhotoThatEndsEarly() throws IOException {
    Path file = fixture("progressive.jpg");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 3));
    read(file);
    assertThat(warnings).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"grey.jpg", "grey-with-alpha.png"})
  void keepsTheLevelOfGrey(String name) throws IOException {
    assertThat(read(fixture(name)).pixels()[0] & 255).isCloseTo(100, within(2));
  }

  @ParameterizedTest
  @CsvSource({
    "f16, 0 0.25 1, false",
    "f32, 0 0.25 1, false",
    "f64, -0.01 0.25 1.01, false",
    "f32, 0 64 255, true",
    "f32, 0 16384 65535, true",
    "f32, -1 -0.5 1, true",
    "f64, 1e-9 2e-9 5e-9, true",
    "s8, -128 -64 127, true",
    "u16, 0 16384 65535, false",
    "u16, 0 1024 4095, true",
    "s16, 0 8192 32767, false",
    "s16, -1000 0 3000, true",
    "u32, 0 1073741824 4294967295, false",
    "u32, 0 250000 1000000, true",
    "s32, -2147483648 -1073741824 2147483647, true"
  })
  void showsSamplesOfAnyFormat(String format, String samples, boolean warns) throws IOException {
    double[] three = Arrays.stream(samples.split(" ")).mapToDouble(Double::parseDouble).toArray();
    assertThat(readTiff(format, 1, Map.of(), three)).containsExactly(0xFF000000, 0xFF404040, -1);
    assertThat(readTiff(format, 1, Map.of(RawTiff.PHOTOMETRIC, 0), three))
        .containsExactly(-1, 0xFFBFBFBF, 0xFF000000);
    assertThat(readTiff(format, 3, Map.of(), three)).containsExactly(0xFF0040FF);
    assertThat(warnings).hasSize(warns ? 3 : 0);
  }

  @Test
  void leavesUnmeasuredPixelsTransparent() throws IOException {
    double[] samples = {Double.NaN, Double.POSITIVE_INFINITY, -Float.MAX_VALUE, -99, 0.25};
    assertThat(readTiff("f32", 1, Map.of(RawTiff.NO_DATA, "-99"), samples))
        .containsExactly(0, 0, 0, 0, 0xFF404040);
    assertThat(warnings).singleElement().asString().endsWith(": 4");
  }

  @Test
  void findsAFillValueThatNoTagNames() throws IOException {
    assertThat(readTiff("f32", 1, Map.of(), new double[] {-9999, 0.25, 1}))
        .containsExactly(0, 0xFF404040, -1);
  }

  @Test
  void isNotBlindedByAHotPixel() throws IOException {
    double[] samples = IntStream.range(0, 2000).mapToDouble(i -> i % 5 / 4.0).toArray();
    samples[0] = 1e6;
    assertThat(readTiff("f32", 1, Map.of(), samples)).startsWith(-1, 0xFF404040);
  }

  @ParameterizedTest
  @CsvSource({"1, 0.125", "2, 0.25"})
  void readsFloatsWithOpacity(int association, double green) throws IOException {
    assertThat(readTiff("f32", 4, Map.of(RawTiff.EXTRA_SAMPLES, association), 0, green, 1, 0.5))
        .containsExactly(0x800040FF);
  }

  private int[] readTiff(String format, int bands, Map<Integer, Object> tags, double... samples)
      throws IOException {
    Path file = folder.resolve("samples.tif");
    return read(Files.write(file, RawTiff.of(format, bands, samples, tags))).pixels();
  }

  @Test
  void writesJpegWithoutLosingColours() throws IOException {
    Path copy = folder.resolve("copy.JPG");
    read(fixture("progressive.jpg")).write(copy);
    int[] pixels = read(copy).pixels();
    assertRedThenBlue(pixels[0], pixels[31]);
  }

  @Test
  void namesAFileThatIsNoImage() throws IOException {
    Path text = Files.writeString(folder.resolve("notes.jpg"), "not a photo at all");
    assertThatIOException()
        .isThrownBy(() -> read(text))
        .withMessageContaining("notes.jpg is not a JPEG");
  }

  @Test
  void namesAFileThatIsCutShort() throws IOException {
    Path file = fixture("cmyk.jpg");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("may be damaged");
  }

  private Picture read(Path file) throws IOException {
    return Photos.read(file, warnings::add);
  }

  private Path fixture(String name) throws IOException {
    try (InputStream bytes = PhotosTest.class.getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), bytes.readAllBytes());
    }
  }

  private static void assertRedThenBlue(int first, int second) {
    assertThat(new Color(first)).matches(c -> c.getRed() > 150 && c.getBlue() < 100, "red");
    assertThat(new Color(second)).matches(c -> c.getBlue() > 120 && c.getRed() < 100, "blue");
  }
}
