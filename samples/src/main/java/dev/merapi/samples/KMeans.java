package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lloyd's algorithm as one kernel, with reductions into arrays. */
@Command(name = "k-means", description = "Clusters generated points.", showDefaultValues = true)
public final class KMeans extends Sample {
  private static final int MOST_ITERATIONS = 100;

  @Option(names = "--points", description = "How many points.")
  private int count = 200_000;

  @Option(names = "--dimensions", description = "The coordinates of each point.")
  private int dimensions = 8;

  @Option(names = "--clusters", description = "How many clusters.")
  private int clusters = 16;

  KMeans() {}

  /**
   * Finds the clusters' centres, starting from the first points, until no point changes cluster.
   *
   * @param points the points' coordinates, one point after another
   * @param centres receives the centres, laid out as the points are
   * @return the iterations taken
   */
  @Kernel
  public static int cluster(float[] points, int dimensions, float[] centres, int mostIterations) {
    int[] labels = new int[points.length / dimensions];
    for (@Parallel int i = 0; i < centres.length; i++) {
      centres[i] = points[i];
    }
    for (int iteration = 1; ; iteration++) {
      @Reduce float[] sums = new float[centres.length];
      @Reduce int[] members = new int[centres.length / dimensions];
      @Reduce int moved = 0;
      for (@Parallel int point = 0; point < labels.length; point++) {
        int label = nearest(points, point, centres, dimensions);
        moved += label == labels[point] ? 0 : 1;
        labels[point] = label;
        members[label]++;
        for (int axis = 0; axis < dimensions; axis++) {
          sums[label * dimensions + axis] += points[point * dimensions + axis];
        }
      }
      for (@Parallel int i = 0; i < centres.length; i++) {
        if (members[i / dimensions] > 0) {
          centres[i] = sums[i] / members[i / dimensions];
        }
      }
      if (moved == 0 || iteration >= mostIterations) {
        return iteration;
      }
    }
  }

  private static int nearest(float[] points, int point, float[] centres, int dimensions) {
    int nearest = 0;
    float least = Float.POSITIVE_INFINITY;
    for (int centre = 0; centre < centres.length / dimensions; centre++) {
      float distance = 0;
      for (int axis = 0; axis < dimensions; axis++) {
        float gap = points[point * dimensions + axis] - centres[centre * dimensions + axis];
        distance += gap * gap;
      }
      if (distance < least) {
        least = distance;
        nearest = centre;
      }
    }
    return nearest;
  }

  @Override
  void run() {
    requireRange("--dimensions", dimensions, 1, 1024);
    requireRange("--points", count, 1, MOST_ELEMENTS / dimensions);
    requireRange("--clusters", clusters, 1, count);
    float[] points = generateBlobs();
    float[] centres = new float[clusters * dimensions];
    float[] expected = new float[centres.length];
    int iterations =
        compare(
            () -> Gpu.launch(KMeans::cluster, points, dimensions, centres, MOST_ITERATIONS),
            () -> cluster(points, dimensions, expected, MOST_ITERATIONS),
            (onDevice, onJvm) -> new Tolerance(1e-2).allows(centres, expected));
    print("Iterations", iterations);
  }

  /** Returns points that belong to each of some overlapping Gaussian blobs in turn. */
  private float[] generateBlobs() {
    Random random = new Random(1);
    double[] blobs = random.doubles((long) clusters * dimensions, -4, 4).toArray();
    float[] points = new float[count * dimensions];
    for (int i = 0; i < points.length; i++) {
      points[i] = (float) (blobs[i % blobs.length] + random.nextGaussian());
    }
    return points;
  }
}
