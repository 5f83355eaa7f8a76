package dev.merapi.samples.tracer;

/** How a surface scatters light, and what part of each colour it keeps. */
record Material(Finish finish, Vec colour) {
  static final float MATTE_ROUGHNESS = 0.999f;
  static final float METAL_ROUGHNESS = 0.05f;
  static final float GLASS_INDEX = 1.5f;

  enum Finish {
    MATTE,
    METAL,
    GLASS
  }

  /** Returns the direction in which a ray leaves. {@code outward} is the surface's normal. */
  Vec scatter(Vec incoming, Vec outward, Dice dice) {
    boolean isEntering = incoming.dot(outward) < 0;
    Vec normal = isEntering ? outward : outward.times(-1);
    Vec direction =
        switch (finish) {
          case MATTE -> normal.plus(dice.nextDirection().times(MATTE_ROUGHNESS));
          case METAL -> reflect(incoming, normal).plus(dice.nextDirection().times(METAL_ROUGHNESS));
          case GLASS -> refract(incoming, normal, isEntering ? 1 / GLASS_INDEX : GLASS_INDEX, dice);
        };
    return direction.unit();
  }

  private static Vec reflect(Vec incoming, Vec normal) {
    return incoming.minus(normal.times(2 * incoming.dot(normal)));
  }

  /** Returns Schlick's approximation of the part of the light that glass reflects. */
  static float reflectance(float cosine) {
    float grazing = 1 - cosine;
    return 0.04f + 0.96f * grazing * grazing * grazing * grazing * grazing;
  }

  private static Vec refract(Vec incoming, Vec normal, float ratio, Dice dice) {
    float cosine = -incoming.dot(normal);
    float squaredCosineOut = 1 - ratio * ratio * (1 - cosine * cosine);
    if (squaredCosineOut < 0 || dice.next() < reflectance(cosine)) {
      return reflect(incoming, normal);
    }
    return incoming
        .times(ratio)
        .plus(normal.times(ratio * cosine - (float) Math.sqrt(squaredCosineOut)));
  }
}
