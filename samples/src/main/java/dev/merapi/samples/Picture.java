package dev.merapi.samples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import javax.imageio.ImageIO;
import net.coobird.thumbnailator.Thumbnails;
import net.coobird.thumbnailator.tasks.UnsupportedFormatException;

/** An image as rows of ARGB pixels, the top row first. */
record Picture(int width, int height, int[] pixels) {
  /** Reads an image of any colour model, and turns it upright as its EXIF orientation says. */
  static Picture read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no file " + file);
    }
    try {
      return of(
          Thumbnails.of(file.toFile())
              .scale(1)
              .imageType(BufferedImage.TYPE_INT_ARGB)
              .asBufferedImage());
    } catch (UnsupportedFormatException e) {
      throw new IOException(file + " is not a JPEG, PNG, TIFF, WebP, GIF or BMP image", e);
    } catch (IOException | RuntimeException e) {
      // Decoders also answer a damaged file with whatever exception its bytes lead to.
      throw new IOException("cannot read " + file + ", which may be damaged: " + e.getMessage(), e);
    }
  }

  static Picture of(BufferedImage image) {
    int width = image.getWidth();
    int height = image.getHeight();
    return new Picture(width, height, image.getRGB(0, 0, width, height, null, 0, width));
  }

  /** Fails if {@link #write} would, as far as the name tells, so that no work is wasted. */
  static void checkWritable(Path file) throws IOException {
    String name = file.toString();
    String extension = name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (!ImageIO.getImageWritersBySuffix(extension).hasNext()) {
      throw new IOException("cannot write " + file + ": end its name in .png or .jpg");
    }
    if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
      throw new IOException("cannot write " + file + ": its folder does not exist");
    }
  }

  /** Writes this picture in the format that the file's extension names. */
  void write(Path file) throws IOException {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
    image.setRGB(0, 0, width, height, pixels, 0, width);
    Thumbnails.of(image).scale(1).toFile(file.toFile());
  }
}
