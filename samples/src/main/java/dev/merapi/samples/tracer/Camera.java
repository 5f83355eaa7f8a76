package dev.merapi.samples.tracer;

import java.util.stream.Stream;

/** A pinhole camera, and the size of its picture. */
public final class Camera {
  private final int width;
  private final int height;
  private final Vec eye;
  private final Vec forward;
  private final Vec pixelRight;
  private final Vec pixelDown;

  Camera(int width, int height, Vec eye, Vec target, float zoom) {
    this.width = width;
    this.height = height;
    this.eye = eye;
    forward = target.minus(eye).unit();
    pixelRight = forward.cross(new Vec(0, 1, 0)).unit().times(1 / (zoom * height));
    pixelDown = forward.cross(pixelRight);
  }

  /** Returns the picture's width in pixels. */
  public int width() {
    return width;
  }

  /** Returns the picture's height in pixels. */
  public int height() {
    return height;
  }

  /** Returns the eye, the way forward, and the steps of a pixel to the right and down. */
  Stream<Vec> frame() {
    return Stream.of(eye, forward, pixelRight, pixelDown);
  }

  Ray rayThrough(float x, float y) {
    Vec offset = pixelRight.times(x - 0.5f * width).plus(pixelDown.times(y - 0.5f * height));
    return new Ray(eye, forward.plus(offset).unit());
  }
}
