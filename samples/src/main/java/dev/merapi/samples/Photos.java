package dev.merapi.samples;

import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_RGB;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_FLOATING_POINT;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_SIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.SAMPLE_FORMAT_UNSIGNED_INTEGER;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_BITS_PER_SAMPLE;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_PHOTOMETRIC_INTERPRETATION;
import static javax.imageio.plugins.tiff.BaselineTIFFTagSet.TAG_SAMPLE_FORMAT;

import com.drew.imaging.ImageMetadataReader;
import com.drew.imaging.ImageProcessingException;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageMetadata;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;
import org.jspecify.annotations.Nullable;

/** Reads the user's images. */
final class Photos {
  private static final int AS_STORED = 1;
  private static final int TAG_GDAL_NO_DATA = 42113;

  private Photos() {}

  /** Reads an image of any colour model, and turns it upright as its EXIF orientation says. */
  static Picture read(Path file, Consumer<String> warnings) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no file " + file);
    }
    return upright(decode(file, warnings), orientation(file, warnings));
  }

  private static Picture decode(Path file, Consumer<String> warnings) throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (readers.hasNext()) {
        ImageReader reader = readers.next();
        reader.addIIOReadWarningListener((source, warning) -> warnings.accept(warning));
        reader.setInput(in);
        SampleFormat measurements = measurementFormat(reader);
        if (measurements == null) {
          return toPicture(reader.read(0), warnings);
        }
        // Only the raster is as it was stored: an image's floats are clamped.
        ColorModel colours = reader.getRawImageType(0).getColorModel();
        return new SampledImage(reader.readRaster(0, null), colours, measurements)
            .toPicture(warnings);
      }
    } catch (IOException | RuntimeException e) {
      // Decoders also answer a damaged file with whatever exception its bytes lead to.
      throw new IOException("cannot read " + file + ", which may be damaged: " + e.getMessage(), e);
    }
    throw new IOException(file + " is not a JPEG, PNG, TIFF, WebP, GIF or BMP image");
  }

  /** Returns the format of a grey or RGB TIFF, unless it has plain levels or is no such file. */
  private static @Nullable SampleFormat measurementFormat(ImageReader reader) throws IOException {
    if (!reader.getFormatName().toLowerCase(Locale.ROOT).contains("tif")
        || !(reader.getImageMetadata(0) instanceof TIFFImageMetadata tags)) {
      return null;
    }
    int photometric =
        number(tags, TAG_PHOTOMETRIC_INTERPRETATION, PHOTOMETRIC_INTERPRETATION_BLACK_IS_ZERO);
    SampleFormat.Kind kind =
        switch (number(tags, TAG_SAMPLE_FORMAT, SAMPLE_FORMAT_UNSIGNED_INTEGER)) {
          case SAMPLE_FORMAT_SIGNED_INTEGER -> SampleFormat.Kind.SIGNED;
          case SAMPLE_FORMAT_FLOATING_POINT -> SampleFormat.Kind.FLOATING;
          default -> SampleFormat.Kind.UNSIGNED;
        };
    Entry noData = tags.getTIFFField(TAG_GDAL_NO_DATA);
    String mark = noData == null ? "" : noData.getValueAsString().strip();
    SampleFormat format =
        new SampleFormat(
            kind,
            number(tags, TAG_BITS_PER_SAMPLE, 1),
            photometric == PHOTOMETRIC_INTERPRETATION_WHITE_IS_ZERO,
            DecimalMark.POINT.reads(mark) ? DecimalMark.POINT.parse(mark) : Double.NaN);
    return format.isPlain() || photometric > PHOTOMETRIC_INTERPRETATION_RGB ? null : format;
  }

  /** Returns a tag's number, or the first if it has one for each band. */
  private static int number(TIFFImageMetadata tags, int tag, int otherwise) {
    Entry entry = tags.getTIFFField(tag);
    if (entry == null) {
      return otherwise;
    }
    Object value = entry.getValue();
    return ((Number) (value.getClass().isArray() ? Array.get(value, 0) : value)).intValue();
  }

  private static Picture toPicture(BufferedImage image, Consumer<String> warnings) {
    ColorModel colours = image.getColorModel();
    int space = colours.getColorSpace().getType();
    SampleFormat format = SampleFormat.unsigned(colours.getComponentSize(0));
    if (space == ColorSpace.TYPE_GRAY || (space == ColorSpace.TYPE_RGB && !format.isPlain())) {
      return new SampledImage(image.getRaster(), colours, format).toPicture(warnings);
    }
    int width = image.getWidth();
    int height = image.getHeight();
    return new Picture(width, height, image.getRGB(0, 0, width, height, null, 0, width));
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
