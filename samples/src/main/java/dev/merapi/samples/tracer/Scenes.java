package dev.merapi.samples.tracer;

import de.javagl.obj.FloatTuple;
import de.javagl.obj.Obj;
import de.javagl.obj.ObjData;
import de.javagl.obj.ObjReader;
import de.javagl.obj.ObjUtils;
import dev.merapi.samples.tracer.Material.Finish;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** Builds the scenes: things that stand on a chequered floor, around the origin. */
public final class Scenes {
  private static final int FLOOR_RADIUS = 16;
  private static final int SUBDIVISIONS = 4;
  private static final float MODEL_SIZE = 2.4f;
  private static final Material CLAY = matte(0.8f, 0.25f, 0.1f);

  /**
   * Comments, normals and texture coordinates, in which exporters write what the reader refuses.
   */
  private static final Pattern NOT_SHAPE = Pattern.compile("(?m)(^|\\h)(#|v[nt]\\h).*|/\\S*");

  private final List<Triangle> triangles = new ArrayList<>();

  private Scenes() {
    for (int x = -FLOOR_RADIUS; x < FLOOR_RADIUS; x++) {
      for (int z = -FLOOR_RADIUS; z < FLOOR_RADIUS; z++) {
        Material tile = (x + z) % 2 == 0 ? matte(0.7f, 0.7f, 0.7f) : matte(0.2f, 0.22f, 0.25f);
        Vec near = new Vec(x, 0, z + 1);
        Vec far = new Vec(x + 1, 0, z);
        triangles.add(Triangle.flat(new Vec(x, 0, z), near, far, tile));
        triangles.add(Triangle.flat(new Vec(x + 1, 0, z + 1), far, near, tile));
      }
    }
  }

  /** Returns a camera that looks at any of these scenes. */
  public static Camera camera(int width, int height) {
    return new Camera(width, height, new Vec(2.2f, 3.1f, 7), new Vec(0, 0.85f, 0), 1.9f);
  }

  /** Returns spheres of clay, glass and metal. */
  public static Scene spheres() {
    Scenes scene = new Scenes();
    scene.addSphere(-2.1f, -0.3f, 1, CLAY);
    scene.addSphere(0, 0.3f, 1, new Material(Finish.GLASS, Vec.all(1)));
    scene.addSphere(2, -0.6f, 1, new Material(Finish.METAL, new Vec(0.9f, 0.7f, 0.35f)));
    scene.addSphere(-0.9f, 1.9f, 0.35f, new Material(Finish.METAL, Vec.all(0.85f)));
    scene.addSphere(1.9f, 1.4f, 0.35f, matte(0.1f, 0.3f, 0.7f));
    return new Scene(scene.triangles);
  }

  /** Returns the model in the text of an OBJ file, in clay, scaled to fill the view. */
  public static Scene aroundModel(String text) throws IOException {
    Vec[] corners = readCorners(text);
    Box bounds =
        Arrays.stream(corners)
            .map(corner -> new Box(corner, corner))
            .reduce(Box::union)
            .orElseThrow(() -> new IOException("it has no faces"));
    float scale = MODEL_SIZE / bounds.size().greatest();
    if (!(scale > 0 && Float.isFinite(scale))) {
      throw new IOException("its size is " + bounds.size().greatest());
    }
    Vec foot = new Vec(bounds.centre().x(), bounds.low().y(), bounds.centre().z());
    Arrays.setAll(corners, i -> corners[i].minus(foot).times(scale));
    Scenes scene = new Scenes();
    for (int i = 0; i < corners.length; i += 3) {
      scene.triangles.add(Triangle.flat(corners[i], corners[i + 1], corners[i + 2], CLAY));
    }
    return new Scene(scene.triangles);
  }

  /** Returns three corners for each triangle. */
  private static Vec[] readCorners(String text) throws IOException {
    String shape = NOT_SHAPE.matcher(text).replaceAll("").replace('\t', ' ');
    try {
      Obj model = ObjUtils.triangulate(ObjReader.read(new StringReader(shape)));
      return Arrays.stream(ObjData.getFaceVertexIndicesArray(model))
          .mapToObj(index -> toVec(model.getVertex(index)))
          .toArray(Vec[]::new);
    } catch (IOException e) {
      throw e.getCause() instanceof NumberFormatException cause
          ? new IOException("a number is malformed. " + cause.getMessage(), e)
          : e;
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IOException("a face names a vertex that is missing or incomplete", e);
    }
  }

  private static Vec toVec(FloatTuple vertex) {
    return new Vec(vertex.getX(), vertex.getY(), vertex.getZ());
  }

  private static Material matte(float red, float green, float blue) {
    return new Material(Finish.MATTE, new Vec(red, green, blue));
  }

  /** Rests a sphere on the floor: an octahedron, with its faces divided and pushed outwards. */
  private void addSphere(float x, float z, float radius, Material material) {
    Ball ball = new Ball(new Vec(x, radius, z), radius, material);
    for (int octant = 0; octant < 8; octant++) {
      Vec a = new Vec((octant & 1) == 0 ? 1 : -1, 0, 0);
      Vec b = new Vec(0, (octant & 2) == 0 ? 1 : -1, 0);
      Vec c = new Vec(0, 0, (octant & 4) == 0 ? 1 : -1);
      addPatch(ball, a, b, c, SUBDIVISIONS);
    }
  }

  private record Ball(Vec centre, float radius, Material material) {
    Vec at(Vec normal) {
      return centre.plus(normal.times(radius));
    }
  }

  private void addPatch(Ball ball, Vec a, Vec b, Vec c, int levels) {
    if (levels == 0) {
      triangles.add(new Triangle(ball.at(a), ball.at(b), ball.at(c), a, b, c, ball.material()));
      return;
    }
    Vec ab = a.plus(b).unit();
    Vec bc = b.plus(c).unit();
    Vec ca = c.plus(a).unit();
    addPatch(ball, a, ab, ca, levels - 1);
    addPatch(ball, b, bc, ab, levels - 1);
    addPatch(ball, c, ca, bc, levels - 1);
    addPatch(ball, ab, bc, ca, levels - 1);
  }
}
