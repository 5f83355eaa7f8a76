package dev.merapi.samples.tracer;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.samples.tracer.Material.Finish;
import java.util.stream.Stream;

/**
 * {@link Tracer}, flattened to scalars and arrays of them, with the same picture. It is here so
 * that the benchmarks can show what the records cost, and is no example to follow.
 */
public final class FlatTracer {
  private static final int METAL = Finish.METAL.ordinal();
  private static final int GLASS = Finish.GLASS.ordinal();

  private final int width;
  private final int height;
  private final int seed;

  /** The camera's eye, forward, right and down, then the horizon, zenith, sun and its direction. */
  private final float[] view;

  /** Two corners for each node, and its first child or triangle and how many of those it has. */
  private final float[] boxes;

  private final int[] links;

  /** Three corners for each triangle, and three normals and a colour. */
  private final float[] corners;

  private final float[] looks;
  private final int[] finishes;

  /** Copies a tracer's scene and camera into arrays. */
  public FlatTracer(Tracer tracer) {
    Scene scene = tracer.scene();
    width = tracer.camera().width();
    height = tracer.camera().height();
    seed = tracer.seed();
    Stream<Vec> sky = Stream.of(Tracer.HORIZON, Tracer.ZENITH, Tracer.SUN, Tracer.TO_SUN);
    view = flatten(Stream.concat(tracer.camera().frame(), sky));
    boxes = flatten(scene.nodes().flatMap(n -> Stream.of(n.bounds().low(), n.bounds().high())));
    links = scene.nodes().flatMap(n -> Stream.of(n.first(), n.count())).mapToInt(i -> i).toArray();
    corners = flatten(scene.triangles().flatMap(t -> Stream.of(t.a(), t.b(), t.c())));
    looks =
        flatten(
            scene
                .triangles()
                .flatMap(
                    t -> Stream.of(t.normalA(), t.normalB(), t.normalC(), t.material().colour())));
    finishes = scene.triangles().mapToInt(t -> t.material().finish().ordinal()).toArray();
  }

  private static float[] flatten(Stream<Vec> vectors) {
    Vec[] all = vectors.toArray(Vec[]::new);
    float[] numbers = new float[3 * all.length];
    for (int i = 0; i < all.length; i++) {
      numbers[3 * i] = all[i].x();
      numbers[3 * i + 1] = all[i].y();
      numbers[3 * i + 2] = all[i].z();
    }
    return numbers;
  }

  /** As {@link Tracer#trace}. */
  @Kernel
  public void trace(float[] light, int from, int to) {
    for (@Parallel int y = 0; y < height; y++) {
      traceRow(light, y, from, to);
    }
  }

  private void traceRow(float[] light, int y, int from, int to) {
    for (@Parallel int x = 0; x < width; x++) {
      int pixel = y * width + x;
      float sumR = 0, sumG = 0, sumB = 0;
      for (int sample = from; sample < to; sample++) {
        int dice = Dice.scramble(Dice.scramble(Dice.scramble(seed) + pixel) + sample);
        float right = x + Dice.fraction(dice += Dice.STEP) - 0.5f * width;
        float down = y + Dice.fraction(dice += Dice.STEP) - 0.5f * height;
        float ox = view[0], oy = view[1], oz = view[2];
        float dx = view[3] + (view[6] * right + view[9] * down);
        float dy = view[4] + (view[7] * right + view[10] * down);
        float dz = view[5] + (view[8] * right + view[11] * down);
        float keptR = 1, keptG = 1, keptB = 1;
        for (int bounce = 0; bounce < Tracer.MOST_BOUNCES; bounce++) {
          float shrink = inverseLength(dx, dy, dz);
          dx *= shrink;
          dy *= shrink;
          dz *= shrink;

          float slowX = 1 / dx, slowY = 1 / dy, slowZ = 1 / dz;
          int hit = -1;
          float nearest = Float.MAX_VALUE, hitU = 0, hitV = 0;
          int[] pending = new int[Scene.MOST_LEVELS];
          int depth = 1;
          while (depth > 0) {
            int node = pending[--depth];
            float x0 = (boxes[6 * node] - ox) * slowX, x1 = (boxes[6 * node + 3] - ox) * slowX;
            float y0 = (boxes[6 * node + 1] - oy) * slowY, y1 = (boxes[6 * node + 4] - oy) * slowY;
            float z0 = (boxes[6 * node + 2] - oz) * slowZ, z1 = (boxes[6 * node + 5] - oz) * slowZ;
            float in = Math.max(Math.min(x0, x1), Math.max(Math.min(y0, y1), Math.min(z0, z1)));
            float out = Math.min(Math.max(x0, x1), Math.min(Math.max(y0, y1), Math.max(z0, z1)));
            if (!(Math.max(in, 0) <= Math.min(out, nearest))) {
              continue;
            }
            int first = links[2 * node], count = links[2 * node + 1];
            if (count == 0) {
              pending[depth++] = first;
              pending[depth++] = first + 1;
            }
            for (int t = first; t < first + count; t++) {
              float ax = corners[9 * t], ay = corners[9 * t + 1], az = corners[9 * t + 2];
              float bx = corners[9 * t + 3] - ax, cx = corners[9 * t + 6] - ax, fx = ox - ax;
              float by = corners[9 * t + 4] - ay, cy = corners[9 * t + 7] - ay, fy = oy - ay;
              float bz = corners[9 * t + 5] - az, cz = corners[9 * t + 8] - az, fz = oz - az;
              float px = dy * cz - dz * cy, py = dz * cx - dx * cz, pz = dx * cy - dy * cx;
              float qx = fy * bz - fz * by, qy = fz * bx - fx * bz, qz = fx * by - fy * bx;
              float scale = 1 / (bx * px + by * py + bz * pz);
              float u = (fx * px + fy * py + fz * pz) * scale;
              float v = (dx * qx + dy * qy + dz * qz) * scale;
              float far = (cx * qx + cy * qy + cz * qz) * scale;
              if (u >= 0 && v >= 0 && u + v <= 1 && far > Triangle.CLEARANCE && far < nearest) {
                hit = t;
                nearest = far;
                hitU = u;
                hitV = v;
              }
            }
          }

          if (hit < 0) {
            boolean isSun = dx * view[21] + dy * view[22] + dz * view[23] > Tracer.SUN_EDGE;
            float up = Math.max(dy, 0);
            sumR += keptR * (isSun ? view[18] : view[12] * (1 - up) + view[15] * up);
            sumG += keptG * (isSun ? view[19] : view[13] * (1 - up) + view[16] * up);
            sumB += keptB * (isSun ? view[20] : view[14] * (1 - up) + view[17] * up);
            break;
          }

          int at = 12 * hit;
          keptR *= looks[at + 9];
          keptG *= looks[at + 10];
          keptB *= looks[at + 11];
          ox += dx * nearest;
          oy += dy * nearest;
          oz += dz * nearest;
          float hitW = 1 - hitU - hitV;
          float nx = looks[at] * hitW + looks[at + 3] * hitU + looks[at + 6] * hitV;
          float ny = looks[at + 1] * hitW + looks[at + 4] * hitU + looks[at + 7] * hitV;
          float nz = looks[at + 2] * hitW + looks[at + 5] * hitU + looks[at + 8] * hitV;
          shrink = inverseLength(nx, ny, nz);
          boolean isEntering = dx * (nx * shrink) + dy * (ny * shrink) + dz * (nz * shrink) < 0;
          shrink = isEntering ? shrink : -shrink;
          nx *= shrink;
          ny *= shrink;
          nz *= shrink;

          float cosine = -(dx * nx + dy * ny + dz * nz);
          int finish = finishes[hit];
          if (finish == GLASS) {
            float ratio = isEntering ? 1 / Material.GLASS_INDEX : Material.GLASS_INDEX;
            float squared = 1 - ratio * ratio * (1 - cosine * cosine);
            boolean reflects =
                squared < 0 || Dice.fraction(dice += Dice.STEP) < Material.reflectance(cosine);
            float keep = reflects ? 1 : ratio;
            float bend = reflects ? 2 * cosine : ratio * cosine - (float) Math.sqrt(squared);
            dx = dx * keep + nx * bend;
            dy = dy * keep + ny * bend;
            dz = dz * keep + nz * bend;
            continue;
          }
          float rx, ry, rz, squared;
          do {
            rx = Dice.fraction(dice += Dice.STEP) * 2 - 1;
            ry = Dice.fraction(dice += Dice.STEP) * 2 - 1;
            rz = Dice.fraction(dice += Dice.STEP) * 2 - 1;
            squared = rx * rx + ry * ry + rz * rz;
          } while (!(squared <= 1 && squared > 1e-6f));
          shrink = inverseLength(rx, ry, rz);
          float spread = finish == METAL ? Material.METAL_ROUGHNESS : Material.MATTE_ROUGHNESS;
          dx = (finish == METAL ? dx + nx * (2 * cosine) : nx) + rx * shrink * spread;
          dy = (finish == METAL ? dy + ny * (2 * cosine) : ny) + ry * shrink * spread;
          dz = (finish == METAL ? dz + nz * (2 * cosine) : nz) + rz * shrink * spread;
        }
      }
      light[3 * pixel] += sumR;
      light[3 * pixel + 1] += sumG;
      light[3 * pixel + 2] += sumB;
    }
  }

  private static float inverseLength(float x, float y, float z) {
    return 1 / (float) Math.sqrt(x * x + y * y + z * z);
  }
}
