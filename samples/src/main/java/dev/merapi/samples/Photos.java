package dev.merapi.samples;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** Reads the user's images. */
final class Photos {
  private static final int AS_STORED = 1;

  private Photos() {}

  /** Reads an image of any colour model, and turns it upright as its EXIF orientation says. */
  static Picture read(Path file, Consumer<String> warnings) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no file " + file);
    }
    return upright(toPicture(decode(file, warnings)), orientation(file, warnings));
  }

  private static BufferedImage decode(Path file, Consumer<String> warnings) throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (readers.hasNext()) {
        ImageReader reader = readers.next();
        reader.addIIOReadWarningListener((source, warning) -> warnings.accept(warning));
        reader.setInput(in);
        return reader.read(0);
      }
    } catch (IOException | RuntimeException e) {
      // Decoders also answer a damaged file with whatever exception its bytes lead to.
      throw new IOException("cannot read " + file + ", which may be damaged: " + e.getMessage(), e);
    }
    throw new IOException(file + " is not a JPEG, PNG, TIFF, WebP, GIF or BMP image");
  }

  private static Picture toPicture(BufferedImage image) {
    int width = image.getWidth();
    int[] pixels = image.getRGB(0, 0, width, image.getHeight(), null, 0, width);
    ColorModel colours = image.getColorModel();
    if (colours.getColorSpace().getType() == ColorSpace.TYPE_GRAY) {
      // Java takes grey for linear light, and would brighten it.
      Raster raster = image.getRaster();
      float scale = 255f / ((1L << colours.getComponentSize(0)) - 1);
      Arrays.setAll(
          pixels,
          i ->
              pixels[i] & 0xFF000000
                  | 0x010101 * Math.round(scale * raster.getSample(i % width, i / width, 0)));
    }
    return new Picture(width, image.getHeight(), pixels);
  }

  private static int orientation(Path file, Consumer<String> warnings) {
    try {
      ExifIFD0Directory exif =
          ImageMetadataReader.readMetadata(file.toFile())
              .getFirstDirectoryOfType(ExifIFD0Directory.class);
      return exif == null
          ? AS_STORED
          : Objects.requireNonNullElse(
              exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION), AS_STORED);
    } catch (ImageProcessingException | IOException e) {
      warnings.accept("The orientation cannot be read: " + e.getMessage());
      return AS_STORED;
    }
  }

  /** Undoes one of EXIF's eight orientations. */
  static Picture upright(Picture stored, int orientation) {
    boolean swapsAxes = orientation >= 5 && orientation <= 8;
    boolean mirrorsX = Set.of(2, 3, 7, 8).contains(orientation);
    boolean mirrorsY = Set.of(3, 4, 6, 7).contains(orientation);
    int width = swapsAxes ? stored.height() : stored.width();
    int[] pixels = new int[stored.pixels().length];
    for (int i = 0; i < pixels.length; i++) {
      int x = swapsAxes ? i / width : i % width;
      int y = swapsAxes ? i % width : i / width;
      int row = mirrorsY ? stored.height() - 1 - y : y;
      pixels[i] = stored.pixels()[row * stored.width() + (mirrorsX ? stored.width() - 1 - x : x)];
    }
    return new Picture(width, pixels.length / width, pixels);
  }
}
