package dev.merapi.samples;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import javax.imageio.ImageIO;
import org.apache.commons.io.FilenameUtils;

/** An image as rows of ARGB pixels, the top row first. */
record Picture(int width, int height, int[] pixels) {
  private static final Set<String> FORMATS = Set.of("png", "jpg", "jpeg");

  /** Fails if {@link #write} would, as far as the name tells, so that no work is wasted. */
  static void checkWritable(Path file) throws IOException {
    if (!FORMATS.contains(formatOf(file))) {
      throw new IOException("cannot write " + file + ": end its name in .png or .jpg");
    }
    if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new IOException("cannot write " + file + ": its folder does not exist");
    }
  }

  private static String formatOf(Path file) {
    return FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
  }

  /** Writes this picture in the format that the file's extension names. */
  void write(Path file) throws IOException {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, width, height, pixels, 0, width);
    String format = formatOf(file);
    try (OutputStream out = Files.newOutputStream(file)) {
      ImageIO.write(format.equals("png") ? image : onWhite(image), format, out);
    }
  }

  private BufferedImage onWhite(BufferedImage image) {
    BufferedImage opaque = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = opaque.createGraphics();
    graphics.drawImage(image, 0, 0, Color.WHITE, null);
    graphics.dispose();
    return opaque;
  }
}
