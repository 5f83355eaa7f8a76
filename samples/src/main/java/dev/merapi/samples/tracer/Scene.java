package dev.merapi.samples.tracer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Triangles under a hierarchy of bounding boxes. */
public final class Scene {
  private static final int LEAF_SIZE = 4;

  /** Each split halves the triangles, so no tree is deeper. */
  static final int MOST_LEVELS = 32;

  /** A leaf of {@code count} triangles from {@code first}, or, if 0, two nodes from there. */
  record Node(Box bounds, int first, int count) {}

  private final Triangle[] triangles;
  private final Node[] nodes;

  Scene(List<Triangle> surfaces) {
    triangles = surfaces.toArray(new Triangle[0]);
    List<Node> tree = new ArrayList<>();
    tree.add(leaf(0, triangles.length));
    for (int index = 0; index < tree.size(); index++) {
      Node node = tree.get(index);
      if (node.count() > LEAF_SIZE) {
        sortAlongLongestSide(node);
        tree.set(index, new Node(node.bounds(), tree.size(), 0));
        int half = node.count() / 2;
        tree.add(leaf(node.first(), half));
        tree.add(leaf(node.first() + half, node.count() - half));
      }
    }
    nodes = tree.toArray(new Node[0]);
  }

  private Node leaf(int first, int count) {
    Box bounds =
        Arrays.stream(triangles, first, first + count)
            .map(Triangle::bounds)
            .reduce(Box::union)
            .orElseThrow();
    return new Node(bounds, first, count);
  }

  private void sortAlongLongestSide(Node node) {
    Vec size = node.bounds().size();
    ToDoubleFunction<Vec> axis =
        size.x() == size.greatest() ? Vec::x : size.y() == size.greatest() ? Vec::y : Vec::z;
    Arrays.sort(
        triangles,
        node.first(),
        node.first() + node.count(),
        Comparator.comparingDouble(triangle -> axis.applyAsDouble(triangle.bounds().centre())));
  }

  /** Returns how many triangles there are. */
  public int size() {
    return triangles.length;
  }

  Stream<Node> nodes() {
    return Stream.of(nodes);
  }

  Stream<Triangle> triangles() {
    return Stream.of(triangles);
  }

  Triangle triangleOf(Hit hit) {
    return triangles[hit.triangle()];
  }

  Hit nearestHit(Ray ray) {
    Vec slowness = ray.direction().reciprocal();
    Hit nearest = Hit.none();
    int[] pending = new int[MOST_LEVELS];
    int depth = 1;
    while (depth > 0) {
      Node node = nodes[pending[--depth]];
      if (!node.bounds().isHit(ray.origin(), slowness, nearest.distance())) {
        continue;
      }
      if (node.count() == 0) {
        pending[depth++] = node.first();
        pending[depth++] = node.first() + 1;
      }
      for (int index = node.first(); index < node.first() + node.count(); index++) {
        nearest = triangles[index].intersect(ray, index, nearest);
      }
    }
    return nearest;
  }
}
