package own;

import dev.merapi.Gpu;
import java.util.Arrays;
import org.lwjgl.Version;
import org.lwjgl.vulkan.VK;
import org.objectweb.asm.Type;

/** Uses LWJGL and ASM before Merapi does. */
public final class Application {
  private Application() {}

  public static void main(String[] arguments) {
    VK.getInstanceVersionSupported();
    System.out.println("LWJGL " + Version.getVersion());
    System.out.println("ASM " + Type.class.getPackage().getImplementationVersion());
    byte[] bytes = {1};
    short[] shorts = {2};
    char[] chars = {3};
    long[] longs = {4};
    float[] floats = {5};
    boolean[] booleans = {false};
    Gpu.forEach(
        1,
        i -> {
          bytes[i]++;
          shorts[i]++;
          chars[i]++;
          longs[i]++;
          floats[i] = Math.max(floats[i], 6);
          booleans[i] = !booleans[i];
        });
    System.out.println(
        Arrays.asList(bytes[0], shorts[0], +chars[0], longs[0], floats[0], booleans[0]));
  }
}
