package dev.merapi.samples.tracer;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;

/** Follows rays from a camera until they reach the sky, which is the only light. */
public record Tracer(Scene scene, Camera camera, int seed) {
  static final int MOST_BOUNCES = 8;
  static final Vec HORIZON = new Vec(0.85f, 0.8f, 0.75f);
  static final Vec ZENITH = new Vec(0.25f, 0.4f, 0.75f);
  static final Vec SUN = new Vec(5f, 4.3f, 3.2f);
  static final Vec TO_SUN = new Vec(-0.6f, 0.7f, 0.4f).unit();

  /** The cosine of the angle from the sun's centre to its edge. */
  static final float SUN_EDGE = 0.94f;

  /** Adds the samples {@code from} up to {@code to} of each pixel to its red, green and blue. */
  @Kernel
  public void trace(float[] light, int from, int to) {
    for (@Parallel int y = 0; y < camera.height(); y++) {
      traceRow(light, y, from, to);
    }
  }

  /** Does that for one row of the picture. */
  public void traceRow(float[] light, int y, int from, int to) {
    for (@Parallel int x = 0; x < camera.width(); x++) {
      int pixel = y * camera.width() + x;
      Vec sum = Vec.all(0);
      for (int sample = from; sample < to; sample++) {
        Dice dice = new Dice(seed, pixel, sample);
        sum = sum.plus(radiance(camera.rayThrough(x + dice.next(), y + dice.next()), dice));
      }
      light[3 * pixel] += sum.x();
      light[3 * pixel + 1] += sum.y();
      light[3 * pixel + 2] += sum.z();
    }
  }

  private Vec radiance(Ray ray, Dice dice) {
    Vec kept = Vec.all(1);
    for (int bounce = 0; bounce < MOST_BOUNCES; bounce++) {
      Hit hit = scene.nearestHit(ray);
      if (hit.isNone()) {
        return kept.times(sky(ray.direction()));
      }
      Triangle triangle = scene.triangleOf(hit);
      Material material = triangle.material();
      kept = kept.times(material.colour());
      ray =
          new Ray(
              ray.at(hit.distance()),
              material.scatter(ray.direction(), triangle.normalAt(hit), dice));
    }
    return Vec.all(0);
  }

  private static Vec sky(Vec direction) {
    if (direction.dot(TO_SUN) > SUN_EDGE) {
      return SUN;
    }
    float height = Math.max(direction.y(), 0);
    return HORIZON.times(1 - height).plus(ZENITH.times(height));
  }
}
