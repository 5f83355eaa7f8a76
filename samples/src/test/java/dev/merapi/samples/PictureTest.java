package dev.merapi.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.within;

import java.awt.Color;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fixtures are 32 by 16, red on the left and blue on the right, except the grey one. */
class PictureTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"progressive.jpg", "cmyk.jpg", "lossless.webp"})
  void readsColours(String name) throws IOException {
    Picture picture = Picture.read(fixture(name));
    assertRedThenBlue(picture.pixels()[0], picture.pixels()[31]);
  }

  @Test
  void turnsAPhotoUpright() throws IOException {
    Picture picture = Picture.read(fixture("turned-clockwise.jpg"));
    assertThat(picture.width()).isEqualTo(16);
    assertRedThenBlue(picture.pixels()[8], picture.pixels()[31 * 16 + 8]);
  }

  @Test
  void keepsTheLevelOfGrey() throws IOException {
    assertThat(Picture.read(fixture("grey.jpg")).pixels()[0] & 255).isCloseTo(100, within(2));
  }

  @Test
  void writesJpegWithoutLosingColours() throws IOException {
    Path copy = folder.resolve("copy.JPG");
    Picture.read(fixture("progressive.jpg")).write(copy);
    int[] pixels = Picture.read(copy).pixels();
    assertRedThenBlue(pixels[0], pixels[31]);
  }

  @Test
  void namesAFileThatIsNoImage() throws IOException {
    Path text = Files.writeString(folder.resolve("notes.jpg"), "not a photo at all");
    assertThatIOException()
        .isThrownBy(() -> Picture.read(text))
        .withMessageContaining("notes.jpg is not a JPEG");
  }

  @Test
  void namesAFileThatIsCutShort() throws IOException {
    Path file = fixture("cmyk.jpg");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 60));
    assertThatIOException()
        .isThrownBy(() -> Picture.read(file))
        .withMessageContaining("may be damaged");
  }

  private Path fixture(String name) throws IOException {
    try (InputStream bytes = PictureTest.class.getResourceAsStream(name)) {
      return Files.write(folder.resolve(name), bytes.readAllBytes());
    }
  }

  private static void assertRedThenBlue(int first, int second) {
    assertThat(new Color(first)).matches(c -> c.getRed() > 150 && c.getBlue() < 100, "red");
    assertThat(new Color(second)).matches(c -> c.getBlue() > 120 && c.getRed() < 100, "blue");
  }
}
