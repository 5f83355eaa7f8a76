package dev.merapi.samples.tracer;

/** Three corners, each with the normal of the smooth surface that they stand for. */
record Triangle(Vec a, Vec b, Vec c, Vec normalA, Vec normalB, Vec normalC, Material material) {
  /** Keeps a ray from hitting, through rounding, the surface that it leaves. */
  static final float CLEARANCE = 1e-3f;

  static Triangle flat(Vec a, Vec b, Vec c, Material material) {
    Vec normal = b.minus(a).cross(c.minus(a)).unit();
    return new Triangle(a, b, c, normal, normal, normal, material);
  }

  Box bounds() {
    return new Box(a.min(b).min(c), a.max(b).max(c));
  }

  /** Returns the ray's hit on this triangle if there is a nearer one, and else {@code nearest}. */
  Hit intersect(Ray ray, int index, Hit nearest) {
    // Cramer's rule for origin + distance * direction = a + u * toB + v * toC.
    Vec toB = b.minus(a);
    Vec toC = c.minus(a);
    Vec fromA = ray.origin().minus(a);
    Vec p = ray.direction().cross(toC);
    Vec q = fromA.cross(toB);
    float scale = 1 / toB.dot(p);
    float u = fromA.dot(p) * scale;
    float v = ray.direction().dot(q) * scale;
    float distance = toC.dot(q) * scale;
    boolean isInside = u >= 0 && v >= 0 && u + v <= 1;
    return isInside && distance > CLEARANCE && distance < nearest.distance()
        ? new Hit(index, distance, u, v)
        : nearest;
  }

  Vec normalAt(Hit hit) {
    return normalA
        .times(1 - hit.u() - hit.v())
        .plus(normalB.times(hit.u()))
        .plus(normalC.times(hit.v()))
        .unit();
  }
}
